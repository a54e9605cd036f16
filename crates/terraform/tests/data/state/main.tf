module "m" {
  source   = "./m"
  for_each = toset(["a"])
}

resource "terraform_data" "counted" {
  count = 1
  input = { plain = "old", list = ["shown", sensitive("hunter2")] }
}
