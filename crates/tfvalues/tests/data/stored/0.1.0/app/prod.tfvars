from_file = {
  runasnonroot = true
}
