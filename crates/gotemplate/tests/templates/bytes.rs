//! The bytes of a chart's files.

use tfvalues_gotemplate::{Data, Map, Mode, Value};

use crate::support::render_files;

fn print(bytes: &[u8]) -> String {
    let values = Map::from_iter([("file", Value::from(Data::Bytes(bytes.into())))]);
    render_files(&[("main", "{{ .Values.file }}".into())], &values.into(), Mode::Real)
        .unwrap()
        .text
        .to_string()
}

#[test]
fn a_file_of_any_size_prints_as_numbers() {
    assert_eq!([print(&[]), print(&[0, 9, 10, 100, 255])], ["[]", "[0 9 10 100 255]"]);
    assert_eq!(print(&vec![7; 1_100_000]).len(), 2_200_001);
}
