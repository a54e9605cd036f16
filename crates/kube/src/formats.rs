//! The forms that names and other strings must have.

use std::net::IpAddr;

use ipnet::IpNet;

pub(crate) struct Format {
    /// It follows "is not".
    pub name: &'static str,
    pub rule: &'static str,
    pub accepts: fn(&str) -> bool,
}

const LABEL_LENGTH: usize = 63;
const SUBDOMAIN_LENGTH: usize = 253;

pub(crate) const DNS_LABEL: Format = Format {
    name: "a valid name",
    rule: "use at most 63 lower-case letters, digits and `-`, with a letter or digit at each end",
    accepts: |value| value.len() <= LABEL_LENGTH && is_dns_word(value),
};

pub(crate) const SERVICE_NAME: Format = Format {
    name: "a valid name",
    rule: "use at most 63 lower-case letters, digits and `-`, with a letter first and no `-` last",
    accepts: |value| (DNS_LABEL.accepts)(value) && value.starts_with(|c: char| c.is_ascii_lowercase()),
};

pub(crate) const DNS_SUBDOMAIN: Format = Format {
    name: "a valid name",
    rule: "use at most 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end of each part",
    accepts: is_subdomain,
};

/// A DNS name that may end in a dot.
pub(crate) const ROOTED_NAME: Format =
    Format { accepts: |value| is_subdomain(value.strip_suffix('.').unwrap_or(value)), ..DNS_SUBDOMAIN };

pub(crate) const HOST: Format = Format {
    name: "a valid host name",
    rule: "use a lower-case DNS name with no scheme, port or path; it may start with `*.`",
    accepts: |value| is_subdomain(value.strip_prefix("*.").unwrap_or(value)),
};

pub(crate) const PATH_SEGMENT: Format = Format {
    name: "a valid name",
    rule: "it may not hold `/` or `%`, nor be `.` or `..`",
    accepts: |value| !matches!(value, "." | "..") && !value.contains(['/', '%']),
};

pub(crate) const LABEL_KEY: Format = Format {
    name: "a valid key",
    rule: "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, perhaps after a DNS name and `/`",
    accepts: is_qualified_name,
};

pub(crate) const ANNOTATION_KEY: Format =
    Format { accepts: |value| is_qualified_name(&value.to_lowercase()), ..LABEL_KEY };

pub(crate) const LABEL_VALUE: Format = Format {
    name: "a valid label value",
    rule: "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    accepts: is_label_word,
};

pub(crate) const PORT_NAME: Format = Format {
    name: "a valid port name",
    rule: "use at most 15 lower-case letters, digits and single `-`, with at least one letter; write a port number without quotes",
    accepts: |value| {
        value.len() <= 15
            && is_dns_word(value)
            && !value.contains("--")
            && value.contains(|c: char| c.is_ascii_lowercase())
    },
};

pub(crate) const DATA_KEY: Format = Format {
    name: "a valid key",
    rule: "use at most 253 letters, digits, `-`, `_` and `.`, and do not start with `..`",
    accepts: |value| value.len() <= SUBDOMAIN_LENGTH && is_file_name(value),
};

pub(crate) const ENV_NAME: Format = Format {
    name: "a valid variable name",
    rule: "use printable ASCII characters other than `=`",
    accepts: |value| value.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
};

pub(crate) const STRICT_ENV_NAME: Format = Format {
    name: "a valid variable name",
    rule: "use letters, digits, `-`, `_` and `.`, and do not start with a digit",
    accepts: |value| is_file_name(value) && !value.starts_with(|c: char| c.is_ascii_digit()),
};

pub(crate) const HEADER_NAME: Format = Format {
    name: "a valid header name",
    rule: "use letters, digits and `-`",
    accepts: |value| value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
};

pub(crate) const SYSCTL_NAME: Format = Format {
    name: "a valid sysctl name",
    rule: "use words of lower-case letters, digits, `-` and `_`, joined by `.` or `/`",
    accepts: |value| value.split(['.', '/']).all(|word| is_dns_word(&word.replace('_', "-"))),
};

pub(crate) const IP: Format = Format {
    name: "an IP address",
    rule: "write it like `10.0.0.1` or `fd00::1`",
    accepts: |value| ip(value).is_some(),
};

pub(crate) const CIDR: Format = Format {
    name: "a CIDR range",
    rule: "write it like `10.0.0.0/8` or `fd00::/64`",
    accepts: |value| cidr(value).is_some(),
};

pub(crate) const ABSOLUTE_PATH: Format =
    Format { name: "an absolute path", rule: "start it with `/`", accepts: |value| value.starts_with('/') };

pub(crate) const DESCENDING_PATH: Format = Format {
    name: "an allowed path",
    rule: "it may not hold `..`",
    accepts: |value| !value.split('/').any(|part| part == ".."),
};

pub(crate) const RELATIVE_PATH: Format = Format {
    name: "an allowed path",
    rule: "it may not start with `/` or hold `..`",
    accepts: |value| !value.starts_with('/') && (DESCENDING_PATH.accepts)(value),
};

pub(crate) const PERCENTAGE: Format = Format {
    name: "a percentage",
    rule: "write it like `25%`, or write a number without quotes",
    accepts: |value| value.strip_suffix('%').is_some_and(is_digits),
};

pub(crate) const TIME: Format = Format {
    name: "a time",
    rule: "write it like `2030-01-02T15:04:05Z`",
    accepts: |value| {
        value
            .split_once(['T', 't'])
            .is_some_and(|(date, time)| date.split('-').all(is_digits) && time.contains(':'))
    },
};

pub(crate) fn is_digits(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_alphanumeric_ends(value: &str) -> bool {
    value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.ends_with(|c: char| c.is_ascii_alphanumeric())
}

fn is_dns_word(value: &str) -> bool {
    has_alphanumeric_ends(value) && value.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn is_subdomain(value: &str) -> bool {
    value.len() <= SUBDOMAIN_LENGTH && value.split('.').all(is_dns_word)
}

fn is_file_name(value: &str) -> bool {
    !matches!(value, "" | ".")
        && !value.starts_with("..")
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn is_label_word(value: &str) -> bool {
    value.len() <= LABEL_LENGTH && has_alphanumeric_ends(value) && is_file_name(value)
}

fn is_qualified_name(value: &str) -> bool {
    value
        .split_once('/')
        .map_or(is_label_word(value), |(prefix, name)| is_subdomain(prefix) && is_label_word(name))
}

/// Kubernetes still takes the leading zeros that Go and Rust refuse.
pub(crate) fn ip(value: &str) -> Option<IpAddr> {
    let octets = || {
        value
            .split('.')
            .map(|part| part.parse().ok().filter(|_| is_digits(part)))
            .collect::<Option<Vec<u8>>>()
    };
    value.parse().ok().or_else(|| <[u8; 4]>::try_from(octets()?).ok().map(IpAddr::from))
}

pub(crate) fn cidr(value: &str) -> Option<IpNet> {
    let (address, length) = value.split_once('/').filter(|(_, length)| is_digits(length))?;
    IpNet::new(ip(address)?, length.parse().ok()?).ok()
}
