terraform {
  encryption {
    key_provider "pbkdf2" "test" {
      passphrase = "FAKE-SECRET-passphrase"
      iterations = 200000
    }

    method "aes_gcm" "test" {
      keys = key_provider.pbkdf2.test
    }

    plan {
      method = method.aes_gcm.test
    }
  }
}

variable "round" {
  type = number
}

resource "terraform_data" "settings" {
  input = jsonencode({ replicas = var.round, time = timestamp() })
}
