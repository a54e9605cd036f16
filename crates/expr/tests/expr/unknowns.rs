//! What stays known, and what stays hidden. `Names::sample` says what the names are.

use tfvalues_source::Severity;

use crate::harness::Names;

/// Each line is an expression, `=>`, and its value as printed, with `?` for an unknown and `*` for a secret.
#[track_caller]
fn check(table: &str) {
    let names = Names::sample();
    let actual = |source: &str| match names.evaluate(source) {
        Ok(value) => value.to_hcl_line().to_string(),
        Err(error) => format!("{}: {}", error.severity.name(), error.message),
    };
    let rows = table.trim().lines().map(|line| line.trim().rsplit_once("  => ").unwrap());
    let rows = rows.map(|(source, wanted)| {
        (source, wanted, actual(source).replace("(unknown)", "?").replace("(sensitive)", "*"))
    });
    let misses: Vec<_> = rows
        .filter(|(_, wanted, actual)| wanted != actual)
        .map(|(source, _, actual)| format!("{source}  => {actual}"))
        .collect();
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

fn causes(source: &str) -> Vec<String> {
    let unknown = Names::sample().evaluate(source).unwrap().any_unknown().unwrap();
    let causes = unknown.causes().iter();
    causes
        .map(|cause| {
            format!("{:?} {} {}", cause.reason, cause.subject, cause.attribute.as_deref().unwrap_or("-"))
        })
        .collect()
}

#[test]
fn strings_keep_their_known_parts() {
    check(
        r#"
        "a-${u}-b"  => "a-?-b"
        "a%{ if u }b%{ endif }c%{ for x in u }d%{ endfor }e"  => "a?c?e"
        format("%s:%d/%s", "a", u, "c")  => "a:?/c"
        join(",", ["a", u])  => "a,?"
        indent(1, "a\n${u}\nb")  => "a\n ?\n b"
        replace("https://${u}", "https://", "oci://")  => "oci://?"
        replace("http${u}", "https", "")  => "?"
        trimspace(" a${u}\n")  => "a?"
        upper("a${u}")  => "A?"
        sha1("a${u}")  => "?"
        templatefile("t.tftpl", { a = u })  => "a: ?\nb: 2\n"
        templatefile("t.tftpl", u)  => "a: ?\nb: 2\n"
        jsondecode(jsonencode({ a = u, b = "x${u}", c = 1 }))  => { a = ?, b = "x?", c = 1 }
        yamldecode(yamlencode({ a = u, b = "x${u}", c = 1 }))  => { a = ?, b = "x?", c = 1 }
        [startswith("p-${u}", "p-"), "p-${u}" != null, "p-${u}" == "q", "p-${u}" == "p-1"]  => [true, true, false, ?]
        "#,
    );
}

#[test]
fn collections_keep_their_known_parts() {
    check(
        r#"
        merge({ a = 1 }, u, { b = 2 })  => { a = ?, b = 2, ? = ? }
        { a = 1, (u) = 2, b = 3 }  => { a = ?, b = 3, ? = ? }
        [length([u, u]), length(toset([u, "a"])), length(u)]  => [2, ?, ?]
        [for x in [1, u] : x]  => [1, ?]
        [for x in [1] : x if u]  => ?
        flatten([[1], [{ a = u }]])  => [1, { a = ? }]
        flatten([[1], u])  => ?
        distinct(compact(["", "a${u}", "b"]))  => ["a?", "b"]
        [coalesce("a", u), coalesce(u, "a"), false && u, true || u, true && u]  => ["a", ?, false, true, ?]
        u ? "a" : "a"  => "?"
        true ? { a = u, b = { c = 1 } } : {}  => { a = ?, b = { c = 1 } }
        tolist([u, { a = 1 }])  => [?, { a = 1 }]
        "#,
    );
}

#[test]
fn an_open_object_may_have_any_other_attribute() {
    check(
        r#"
        [res.name, res.id, lookup(res, "id", 1), try(res.id, 1), can(res.id), can(res.name)]  => ["web", ?, ?, ?, ?, true]
        [keys(res), length(res), [for v in res : v], res == null, res[*].name]  => [?, ?, ?, false, ["web"]]
        yamldecode(yamlencode(res))  => { name = "web", ? = ? }
        "#,
    );
}

#[test]
fn an_unknown_never_causes_an_error_or_a_fallback() {
    check(
        r#"
        try(u.a, 1)  => ?
        try({ a = u, b = 1 }, 2)  => { a = ?, b = 1 }
        try(merge({ a = u }, { b = 1 }).b, 2)  => 1
        try({ a = u.x, b = 1 }, 2)  => ?
        try({ a = u }.b, 2)  => 2
        try(true ? 1 : u.a + 1, 2)  => 1
        try({ a = try(u.a, 0), b = 1 }, 2)  => { a = ?, b = 1 }
        try(u ? [][0] : 1, 2)  => ?
        can(tonumber("1${u}"))  => ?
        u ? [][0] : null.a  => ?
        u && null.a  => ?
        "%{ if u }${null}%{ endif }"  => "?"
        [for x in u : null.a]  => ?
        [for x in [1] : null.a if u]  => ?
        "${u}${null}"  => error: a value in a template is null
        try(undeclared, 1)  => error: undeclared
        "#,
    );
}

#[test]
fn an_error_that_rests_on_a_guess_is_a_note() {
    let error = Names::sample().evaluate(r#"tolist(toset([u, "a"]))[5]"#).unwrap_err();
    assert_eq!(error.severity, Severity::Note);
}

#[test]
fn an_unknown_names_its_causes() {
    assert_eq!(causes("upper(res.id)"), ["Resource cloud_thing.res id"]);
    assert_eq!(causes("u ? res.id : 1"), ["Input var.u -"]);
    assert_eq!(causes("cidrhost(res.cidr, u)"), ["Resource cloud_thing.res cidr", "Input var.u -"]);
    assert_eq!(causes("timeadd(timestamp(), \"1h\")"), ["Impure timestamp() -"]);
    assert_eq!(causes("provider::aws::arn_parse(1).region"), ["Unsupported provider::aws::arn_parse() -"]);
}

#[test]
fn a_secret_masks_its_own_ranges_and_leaves() {
    check(
        r#"
        "user:${s}@host"  => "user:*@host"
        format("%s=%s", "a", s)  => "a=*"
        yamldecode(yamlencode({ a = s, b = 1 }))  => { a = "*", b = 1 }
        jsondecode(jsonencode({ a = [s, 2], b = 1 }))  => { a = ["*", 2], b = 1 }
        merge(sensitive({ a = 1 }), { b = 2 })  => { * = *, b = 2 }
        [base64encode("a${s}"), length(s), s == "a", split("t", s)]  => ["*", *, *, ["*", "*"]]
        replace("a ${s}", "/hunter(.)/", "$1")  => "a *"
        nonsensitive("a${s}")  => "ahunter2"
        "#,
    );
}

#[test]
fn no_error_quotes_a_secret() {
    let names = Names::sample();
    let failing = r#"tonumber(s);{}[s];file(s);regex("x", s);regex("(${s}", "");cidrhost(s, 1);yamldecode("*${s}");{ for k in [s, s] : k => 1 };lookup({}, s);format("%d", s);templatestring("$${${s}}", {});templatestring("$${1 ${s}}", {});templatestring("$${${s}()}", {});convert({ (s) = [] }, map(string));true ? { (s) = 1 } : [];true ? sensitive({ hunter2 = 1 }) : [];provider::terraform::decode_tfvars("${s} = 1\n${s} = 2")"#;
    for source in failing.split(';') {
        let error = format!("{:?}", names.evaluate(source).unwrap_err());
        assert!(!error.contains("hunter2"), "{source} gave {error}");
    }
}

#[test]
fn ephemeralasnull_replaces_what_rests_on_an_ephemeral_value() {
    let mut names = Names::sample();
    names.values.insert("e".into(), tfvalues_expr::Value::string("token").ephemeral());
    let json = names.json(r#"ephemeralasnull({ a = e, b = "x${e}", c = [upper(e), 1] })"#);
    assert_eq!(json.unwrap(), r#"{"a":null,"b":null,"c":[null,1]}"#);
}
