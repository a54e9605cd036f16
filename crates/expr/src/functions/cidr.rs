//! IP network functions.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::Parameter::{Bool, Num, Str, Strings};
use super::{Call, Function, Returned, function};
use crate::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    function("cidrcontains", &[Str, Str], Bool, cidrcontains).only_opentofu(),
    function("cidrhost", &[Str, Num], Str, cidrhost),
    function("cidrnetmask", &[Str], Str, cidrnetmask),
    function("cidrsubnet", &[Str, Num, Num], Str, cidrsubnet),
    function("cidrsubnets", &[Str], Strings, cidrsubnets).variadic(Num),
];

/// A network as numbers, so that both families share their arithmetic.
struct Network {
    first: IBig,
    prefix: usize,
    /// 32 or 128.
    bits: usize,
}

impl Network {
    /// An address with no prefix is a network of one.
    fn parse(text: &str) -> Option<Network> {
        let (address, prefix) =
            text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let (address, bits) = match address.contains(':') {
            true => (address.parse::<Ipv6Addr>().ok()?.to_bits(), 128),
            // Terraform still reads leading zeros, as decimal, where `Ipv4Addr` refuses them.
            false => {
                let octets: Vec<u8> = address.split('.').map(decimal).collect::<Option<_>>()?;
                (u32::from_be_bytes(octets.try_into().ok()?).into(), 32)
            }
        };
        let prefix = prefix.map_or(Some(bits), |prefix| decimal(prefix).map(usize::from))?;
        let host_bits = bits.checked_sub(prefix)?;
        Some(Network { first: IBig::from(address) >> host_bits << host_bits, prefix, bits })
    }

    fn of(call: &Call<'_>, position: usize) -> Returned<Network> {
        let text = call.str(position)?;
        Network::parse(text)
            .filter(|_| text.contains('/'))
            .ok_or_else(|| call.malformed(position, "a network such as \"10.0.0.0/16\""))
    }

    fn size_of(&self, prefix: usize) -> IBig {
        IBig::ONE << (self.bits - prefix)
    }

    fn end(&self) -> IBig {
        &self.first + self.size_of(self.prefix)
    }

    fn address(&self, number: &IBig) -> IpAddr {
        let number = u128::try_from(number).unwrap_or_default();
        if self.bits == 32 {
            Ipv4Addr::from_bits(number as u32).into()
        } else {
            Ipv6Addr::from_bits(number).to_canonical()
        }
    }

    /// Its prefix, longer by the argument at `position`.
    fn extended(&self, call: &Call<'_>, position: usize) -> Returned<usize> {
        let prefix = self
            .prefix
            .checked_add_signed(call.integer(position)? as isize)
            .filter(|prefix| *prefix <= self.bits);
        prefix.ok_or_else(|| {
            call.malformed(position, &format!("at most {} more bits", self.bits - self.prefix))
        })
    }
}

fn decimal(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn whole_number(call: &Call<'_>, position: usize) -> Returned<IBig> {
    call.number(position)?.to_integer().ok_or_else(|| call.malformed(position, "a whole number"))
}

fn cidrhost(call: &Call<'_>) -> Returned {
    let (network, host) = (Network::of(call, 0)?, whole_number(call, 1)?);
    let address = if host < IBig::ZERO { network.end() + host } else { &network.first + host };
    if address < network.first || address >= network.end() {
        return Err(call.malformed(1, "the number of a host that the network has room for"));
    }
    Ok(call.string(network.address(&address).to_string()))
}

fn cidrnetmask(call: &Call<'_>) -> Returned {
    let network = Network::of(call, 0)?;
    if network.bits != 32 {
        return Err(call.malformed(0, "an IPv4 network"));
    }
    Ok(call.string(network.address(&(network.size_of(0) - network.size_of(network.prefix))).to_string()))
}

fn cidrsubnet(call: &Call<'_>) -> Returned {
    let network = Network::of(call, 0)?;
    let prefix = network.extended(call, 1)?;
    let offset = whole_number(call, 2)? * network.size_of(prefix);
    // go-cidr lets a negative number through, and drops the sign of what comes of it.
    let first = (&network.first | &offset).abs();
    if offset >= network.size_of(network.prefix) {
        return Err(call.malformed(2, "the number of a subnet that those bits have room for"));
    }
    Ok(call.string(format!("{}/{prefix}", network.address(&first))))
}

fn cidrsubnets(call: &Call<'_>) -> Returned {
    let network = Network::of(call, 0)?;
    let (mut next, mut subnets) = (network.first.clone(), Vec::new());
    for position in call.positions().skip(1) {
        if !(1..=32).contains(&call.integer(position)?) {
            return Err(call.malformed(position, "from 1 to 32 more bits"));
        }
        let prefix = network.extended(call, position)?;
        let size = network.size_of(prefix);
        let first = (next + &size - IBig::ONE) / &size * &size;
        next = &first + size;
        if next > network.end() {
            return Err(call.fail(position, "has no room left for this subnet"));
        }
        subnets.push(call.string(format!("{}/{prefix}", network.address(&first))));
    }
    Ok(call.list(Type::String, subnets))
}

fn cidrcontains(call: &Call<'_>) -> Returned {
    let outer = Network::of(call, 0)?;
    let inner = Network::parse(call.str(1)?).filter(|inner| inner.bits == outer.bits);
    let inner = inner.ok_or_else(|| call.malformed(1, "an address or network of the same family"))?;
    Ok(call.bool(outer.first <= inner.first && inner.end() <= outer.end()))
}
