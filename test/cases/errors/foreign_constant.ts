print({"bias": true})  # error: `true` mentions "True"
