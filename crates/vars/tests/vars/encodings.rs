//! The channels that no real program here can check, against their vendors' documented syntax.

use serde_json::json;
use tfvalues_expr::{Type, Value};
use tfvalues_vars::{Carrier, EncodeError, Shell, encode};

fn line(value: &serde_json::Value, declared: Option<&Type>, carrier: Carrier) -> Result<String, EncodeError> {
    encode("x", &Value::from_node(&tfvalues_data::json::from_serde(value)), declared, carrier)
}

#[test]
fn a_structure_holds_nothing_that_its_carrier_expands() {
    let value = json!({"a": "it's ${{ b }} 5%"});
    for (carrier, expected) in [
        (Carrier::GitHub, r#"TF_VAR_x: '{"a":"it''s \u0024{{ b }} 5%"}'"#),
        (Carrier::Azure, r#"TF_VAR_x: '{"a":"it''s \u0024{{ b }} 5%"}'"#),
        (Carrier::GitLab, r#"TF_VAR_x: '{"a":"it''s\u0020\u0024{{\u0020b\u0020}}\u00205%"}'"#),
        (Carrier::Hcp, r#"{ a = "it's $${{ b }} 5%" }"#),
        (Carrier::Var(Shell::Cmd), r#"-var "x={\"a\":\"it's $${{ b }} 5\u0025\"}""#),
        (Carrier::Env(Shell::Cmd), r#"set "TF_VAR_x={"a":"it's $${{ b }} 5\u0025"}""#),
    ] {
        assert_eq!(line(&value, Some(&Type::Any), carrier).unwrap(), expected);
    }
}

#[test]
fn a_string_is_protected_by_its_carriers_own_escapes() {
    let value = json!("${{ a }}\n\"b\"");
    for (carrier, expected) in [
        (Carrier::GitHub, r#"TF_VAR_x: "${{ '${{' }} a }}\n\"b\"""#),
        (Carrier::GitLab, r#"TF_VAR_x: "$${{ a }}\n\"b\"""#),
    ] {
        assert_eq!(line(&value, Some(&Type::String), carrier).unwrap(), expected);
    }
    assert_eq!(line(&json!("C:\\"), None, Carrier::Var(Shell::Cmd)).unwrap(), r#"-var "x=C:\\""#);
}

#[test]
fn what_would_not_arrive_is_refused() {
    let bash = Carrier::Env(Shell::Bash);
    assert_eq!(line(&json!([1]), None, bash), Err(EncodeError::Untyped));
    assert_eq!(line(&json!(null), Some(&Type::String), bash), Err(EncodeError::Null));
    for (text, carrier) in [("a\0", bash), ("$(a)", Carrier::Azure), ("%a%", Carrier::Var(Shell::Cmd))] {
        assert!(matches!(line(&json!(text), None, carrier), Err(EncodeError::Uncarriable { .. })));
    }
}
