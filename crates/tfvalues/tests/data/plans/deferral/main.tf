variable "round" {
  type = number
}

resource "terraform_data" "direct" {
  input = { file = "a.txt", round = var.round }
}

resource "terraform_data" "named" {
  input = var.round
}

resource "terraform_data" "upstream" {
  input = { file = "a.txt", round = var.round }
}

resource "terraform_data" "unchanged" {
  input = local.upstream_file
}

resource "terraform_data" "shrinking" {
  count = 3 - var.round
}

resource "terraform_data" "file_name" {
  input            = "a.txt"
  triggers_replace = var.round
}

locals {
  upstream_file = terraform_data.upstream.input.file
  unknown_file  = terraform_data.file_name.output
}

module "changing" {
  source = "./holder"
  input  = var.round
}

module "steady" {
  source = "./holder"
  input  = local.upstream_file
}

data "local_file" "by_argument" {
  filename = terraform_data.direct.input.file
}

data "local_file" "by_for_each" {
  for_each = toset([terraform_data.direct.input.file])
  filename = each.key
}

data "local_file" "by_depends_on" {
  filename   = "a.txt"
  depends_on = [terraform_data.named, terraform_data.unchanged]
}

data "local_file" "by_module_named" {
  filename   = "a.txt"
  depends_on = [module.changing]
}

data "local_file" "by_deleted_instance" {
  filename   = "a.txt"
  depends_on = [terraform_data.shrinking[0]]
}

data "local_file" "by_unknown_argument" {
  filename = local.unknown_file
}

data "local_file" "by_other_read" {
  filename = data.local_file.by_depends_on.content == "" ? "b.txt" : "a.txt"
}

data "local_file" "by_postcondition" {
  filename = local.upstream_file

  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "The file is empty."
    }
  }
}

module "behind_unchanged" {
  source     = "./reader"
  depends_on = [terraform_data.unchanged]
}

module "behind_module_input" {
  source     = "./reader"
  depends_on = [module.steady]
}

data "local_file" "through_local" {
  filename = local.upstream_file
}

data "local_file" "after_unchanged" {
  filename = terraform_data.unchanged.input
}

data "local_file" "after_deferred_read" {
  filename   = "a.txt"
  depends_on = [data.local_file.by_depends_on]
}

resource "terraform_data" "report" {
  input = jsonencode({
    round             = var.round
    byArgument        = data.local_file.by_argument.content
    byForEach         = data.local_file.by_for_each["a.txt"].content
    byDependsOn       = data.local_file.by_depends_on.content
    byModuleNamed     = data.local_file.by_module_named.content
    byDeletedInstance = data.local_file.by_deleted_instance.content
    byUnknownArgument = data.local_file.by_unknown_argument.content
    byOtherRead       = data.local_file.by_other_read.content
    byPostcondition   = data.local_file.by_postcondition.content
    behindUnchanged   = module.behind_unchanged.content
    behindModuleInput = module.behind_module_input.content
    throughLocal      = data.local_file.through_local.content
    afterUnchanged    = data.local_file.after_unchanged.content
    afterDeferredRead = data.local_file.after_deferred_read.content
  })
}
