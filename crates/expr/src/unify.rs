//! Which types convert to which, and the one type that several can share, by go-cty's rules.

use crate::Type;

/// Whether some value of type `from` converts to `to`.
pub(crate) fn is_convertible(from: &Type, to: &Type) -> bool {
    match (from, to) {
        _ if from.is_any() || to.is_any() => true,
        (Type::Bool, Type::Number) | (Type::Number, Type::Bool) => false,
        _ if from.is_primitive() && to.is_primitive() => true,
        (Type::Tuple(from), Type::Tuple(to)) => {
            from.len() == to.len() && from.iter().zip(to.iter()).all(|(from, to)| is_convertible(from, to))
        }
        (Type::Object(from), Type::Object(to)) => to.iter().all(|(name, wanted)| {
            from.get(name).map_or(wanted.optional, |given| is_convertible(&given.ty, &wanted.ty))
        }),
        (Type::Map(element), Type::Object(to)) => {
            to.values().all(|wanted| wanted.optional || is_convertible(element, &wanted.ty))
        }
        (_, Type::List(element) | Type::Set(element)) if from.is_sequence() => members_fit(from, element),
        (_, Type::Map(element)) if from.is_mapping() => members_fit(from, element),
        _ => false,
    }
}

fn members_fit(from: &Type, element: &Type) -> bool {
    match element {
        Type::Any => common_element(from.members(), from.is_sequence()).is_some(),
        _ => from.members().all(|member| is_convertible(member, element)),
    }
}

/// What `any` stands for in a collection of these members. A list or set refuses an untyped null
/// beside members that are not primitive, though a map does not.
pub(crate) fn common_element<'a>(members: impl Iterator<Item = &'a Type>, in_sequence: bool) -> Option<Type> {
    let members: Vec<&Type> = members.collect();
    let common = unify(members.iter().copied())?;
    (!in_sequence || common != Type::Any || members.iter().all(|member| member.is_any())).then_some(common)
}

/// The type that all of these convert to. With none given it is `any`.
pub(crate) fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    let mut types: Vec<&Type> = types.into_iter().collect();
    types.dedup();
    if types.contains(&&Type::Unknown) {
        // Only a string is sure to stay what it is, whatever the unknown type turns out to be.
        let strings =
            types.contains(&&Type::String) && types.iter().all(|ty| ty.is_any() || ty.is_primitive());
        return Some(if strings { Type::String } else { Type::Unknown });
    }
    match types[..] {
        [] => Some(Type::Any),
        [only] => Some(only.clone()),
        _ => unify_distinct(&types),
    }
}

fn unify_distinct(types: &[&Type]) -> Option<Type> {
    let all = |test: fn(&Type) -> bool| types.iter().all(|ty| ty.is_any() || test(ty));
    let any = |test: fn(&Type) -> bool| types.iter().any(|ty| test(ty));
    let is_object = |ty: &Type| matches!(ty, Type::Object(_));
    let is_tuple = |ty: &Type| matches!(ty, Type::Tuple(_));
    let is_ordered = |ty: &Type| matches!(ty, Type::List(_) | Type::Tuple(_));
    let of_one_kind =
        types.iter().filter(|ty| !ty.is_any()).map(|ty| std::mem::discriminant(*ty)).collect::<Vec<_>>();
    if of_one_kind.windows(2).all(|pair| pair[0] == pair[1]) && !any(Type::is_primitive) {
        return if any(Type::is_any) { Some(Type::Any) } else { unify_alike(types) };
    }
    let collection = match () {
        _ if all(Type::is_mapping) => unify_as_collections(types, is_object, Type::map),
        _ if all(is_ordered) => unify_as_collections(types, is_tuple, Type::list),
        _ if any(is_object) && any(is_tuple) => return None,
        _ => None,
    };
    collection.or_else(|| {
        let mut candidates = types.to_vec();
        candidates.sort_by_cached_key(|ty| preference(ty));
        candidates.dedup();
        candidates.into_iter().find(|candidate| accepts_all(candidate, types)).cloned()
    })
}

fn accepts_all(target: &Type, types: &[&Type]) -> bool {
    types.iter().all(|ty| is_convertible(ty, target))
}

/// Unifies types that are all lists, all objects, and so on.
fn unify_alike(types: &[&Type]) -> Option<Type> {
    let first = *types.first()?;
    let same_shape = types.iter().all(|ty| match (first, ty) {
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
        (Type::Object(a), Type::Object(b)) => a.keys().eq(b.keys()),
        _ => false,
    });
    if same_shape {
        let rows: Vec<Vec<&Type>> = types.iter().map(|ty| ty.members().collect()).collect();
        let column = |position| unify(rows.iter().filter_map(|row| row.get(position).copied()));
        let members = (0..first.members().count()).map(column).collect::<Option<Vec<Type>>>()?;
        let unified = match first {
            Type::Object(attributes) => Type::object(attributes.keys().cloned().zip(members)),
            _ => Type::Tuple(members.into()),
        };
        if accepts_all(&unified, types) {
            return Some(unified);
        }
    }
    match first {
        Type::Set(_) => collection_of(types, Type::set),
        Type::List(_) | Type::Tuple(_) => collection_of(types, Type::list),
        _ => collection_of(types, Type::map),
    }
}

fn collection_of(types: &[&Type], collection: fn(Type) -> Type) -> Option<Type> {
    let unified = collection(unify(types.iter().flat_map(|ty| ty.members()))?);
    accepts_all(&unified, types).then_some(unified)
}

/// Makes one collection type of the tuples or objects, then unifies that with the lists or maps.
fn unify_as_collections(
    types: &[&Type],
    is_structure: fn(&Type) -> bool,
    collection: fn(Type) -> Type,
) -> Option<Type> {
    let (structures, others): (Vec<&Type>, Vec<&Type>) = types.iter().partition(|ty| is_structure(ty));
    structures.iter().flat_map(|ty| ty.members()).next()?;
    let joined = collection_of(&structures, collection)?;
    unify(others.into_iter().chain([&joined])).filter(|unified| !unified.is_any())
}

/// Lower is tried first.
fn preference(ty: &Type) -> Vec<u8> {
    let rank = match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Tuple(_) | Type::Object(_) => 1,
        Type::Set(_) => 2,
        Type::Any | Type::Unknown => 3,
    };
    std::iter::once(rank).chain(ty.members().flat_map(preference)).collect()
}

/// The type of a null or unknown of type `from` once converted to `to`, which may have `any` in it.
pub(crate) fn converted_type(from: &Type, to: &Type) -> Type {
    let element = |wanted: &Type| converted_type(&unify(from.members()).unwrap_or_default(), wanted);
    match (from, to) {
        (_, Type::Any) => from.clone(),
        _ if from.is_any() => to.plain(from),
        (_, Type::List(wanted)) => Type::list(element(wanted)),
        (_, Type::Set(wanted)) => Type::set(element(wanted)),
        (_, Type::Map(wanted)) => Type::map(element(wanted)),
        (Type::Tuple(given), Type::Tuple(wanted)) => {
            Type::Tuple(given.iter().zip(wanted.iter()).map(|(from, to)| converted_type(from, to)).collect())
        }
        (Type::Object(given), Type::Object(wanted)) => Type::object(wanted.iter().map(|(name, wanted)| {
            (name.clone(), converted_type(given.get(name).map_or(&Type::Any, |given| &given.ty), &wanted.ty))
        })),
        _ => to.plain(&Type::Any),
    }
}
