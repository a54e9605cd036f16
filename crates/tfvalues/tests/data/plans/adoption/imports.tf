import {
  for_each = toset(["open", "secret"])
  to       = helm_release.adopted[each.key]
  id       = "plan-adoption/${each.key}"
}
