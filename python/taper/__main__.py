from _taper_command import main

main()
