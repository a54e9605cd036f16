tag = 1.10
