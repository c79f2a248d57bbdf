cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Taper::Taper)
  project(Service LANGUAGES CXX)
  find_package(Taper REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(serve serve.cpp)
target_link_libraries(serve PRIVATE Taper::Taper Threads::Threads)
