# The plan's outline spells these in ways of its own, and none of them is an edit.
resource "terraform_data" "keyed" {
  for_each   = toset(["a.b"])
  input      = [-1, 1.50, 1e3, { a = null }, true ? "a" : "b"]
  depends_on = []
}

resource "terraform_data" "counted" {
  count = length(["a"])
  input = [terraform_data.keyed["a.b"].id, resource.terraform_data.key.id, [for var in [1] : var]]
}

resource "terraform_data" "splatted" {
  input = [terraform_data.counted.*.id, terraform_data.counted.0.id]
}
