//! The tree's shape and spans.

use tfvalues_hcl::{Expr, ExprKind, parse_body, parse_expression, parse_template};
use tfvalues_source::{SourceFile, Text};

use crate::{file, parse_json_module, text};

/// Each expression with children as the list of them, and each leaf as the text at its span.
fn shape(expr: &Expr, file: &SourceFile) -> String {
    let children: Vec<_> = expr.children().into_iter().map(|child| shape(child, file)).collect();
    if children.is_empty() { file.slice(expr.span).to_owned() } else { format!("({})", children.join(" ")) }
}

#[test]
fn operators_and_steps_bind_as_in_terraform() {
    for (source, expected) in [
        ("a || b && c == d < e + f * g", "(a (b (c (d (e (f g))))))"),
        ("a - b - c", "((a b) c)"),
        ("-a.b + !c", "(((a)) (c))"),
        ("a ? b : c ? d : e", "(a b (c d e))"),
        ("a[*].b[0]", "(a (([*]) 0))"),
        ("a.*.b[0]", "((a (.*)) 0)"),
        ("a.0", "(a 0)"),
        ("{ null = 1.10, (k) : 007 }", "(null 1.10 (k) 007)"),
        ("{ for k, v in m : k => v... if c }", "(m k v c)"),
    ] {
        let file = file(source);
        let parsed = parse_expression(&Text::of_file(&file));
        assert_eq!(shape(&parsed.value, &file), expected);
        assert_eq!(file.slice(parsed.value.span), source);
    }
}

#[test]
fn every_part_of_a_body_has_its_span() {
    let file = file("\u{feff}# é\r\nb \"l\" m {\r\n  né = <<E\r\nx\r\n  E \r\n} // end\r\n");
    let parsed = parse_body(&Text::of_file(&file));
    let block = &parsed.value.blocks[0];
    let attribute = &block.body.attributes[0];
    let spans = [block.header(), block.labels[0].span, block.open, block.close];
    assert_eq!(spans.map(|span| file.slice(span)), ["b \"l\" m", "\"l\"", "{", "}"]);
    let spans = [attribute.name.span, attribute.equals, attribute.value.span];
    assert_eq!(spans.map(|span| file.slice(span)), ["né", "=", "<<E\r\nx\r\n  E"]);
    assert_eq!(parsed.comments.iter().map(|span| file.slice(*span)).collect::<Vec<_>>(), ["# é", "// end"]);
}

#[test]
fn text_in_a_string_maps_back_to_its_line_and_column() {
    for (source, position) in
        [("<<-E\n    a:\n      $${b} key: 1\n  E\n", (3, 13)), ("\"\\n\\u00e9key\"", (1, 10))]
    {
        let file = file(source);
        let value = parse_expression(&Text::of_file(&file)).value;
        let text = value.as_text().unwrap();
        let at = text.as_str().find("key").unwrap();
        let span = text.mark_of(at..at + 3).span();
        assert_eq!((file.slice(span), file.position(span.start as usize)), ("key", position));
    }
}

#[test]
fn a_template_inside_a_string_keeps_the_places_of_its_file() {
    let file = file(r#""\n$${ var.a }""#);
    let string = parse_expression(&Text::of_file(&file)).value;
    let template = parse_template(string.as_text().unwrap()).value;
    assert_eq!(file.slice(template.references()[0].span), "var.a");
}

#[test]
fn json_gives_the_same_tree() {
    let file =
        file(r#"{"variable": {"v": {"type": "list(x)", "default": "${a}"}}, "locals": {"l": "\t${b.c}"}}"#);
    let body = parse_json_module(&Text::of_file(&file)).value;
    let (variable, locals) = (&body.blocks[0], &body.blocks[1]);
    assert_eq!(variable.label(0), Some("v"));
    assert!(matches!(variable.body.attributes[0].value.kind, ExprKind::Call(_)));
    assert_eq!(variable.body.attributes[1].value.as_text().unwrap().as_str(), "${a}");
    assert_eq!(file.slice(locals.body.attributes[0].value.references()[0].span), "b.c");
}

#[test]
fn references_leave_out_the_names_that_loops_bind() {
    let source = r#"[for k, v in v.a["b"][0] : "${k}%{ for i in v }${i}${j[k].x}%{ endfor }${i}"]"#;
    let value = parse_expression(&text(source)).value;
    let found: Vec<_> = value.references().iter().map(|found| (found.root, found.steps.len())).collect();
    assert_eq!(found, [("v", 3), ("j", 0), ("i", 0)]);
}
