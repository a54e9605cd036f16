resource "terraform_data" "new_name" {
  input = "a.txt"
}

moved {
  from = terraform_data.old_name
  to   = terraform_data.new_name
}

data "local_file" "after_move" {
  filename   = "a.txt"
  depends_on = [terraform_data.new_name]
}

check "readable" {
  data "local_file" "in_check" {
    filename = "a.txt"
  }

  assert {
    condition     = data.local_file.in_check.content != ""
    error_message = "The file is empty."
  }
}
