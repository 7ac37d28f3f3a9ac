//! The OpenAPI file. Routes, inputs and replies are derived from the handlers and their types, and
//! `openapi.yaml` holds what all routes have in common.

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct Described {
    document: Value,
    /// The parameters of every route whose path has such a part.
    parameters: Map<String, Value>,
    failure: Value,
}

pub(super) fn complete(generated: &utoipa::openapi::OpenApi) -> Value {
    let described: Described = serde_norway::from_str(include_str!("openapi.yaml"))
        .expect("every test of the server reads this file");
    let (mut generated, mut document) = (json!(generated), described.document.clone());
    for (path, methods) in members(&mut generated["paths"]) {
        for (_, operation) in members(methods) {
            complete_operation(path, operation, &described);
        }
    }
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    document["paths"] = generated["paths"].take();
    document["components"]["schemas"] = generated["components"]["schemas"].take();
    document
}

fn complete_operation(path: &str, operation: &mut Value, described: &Described) {
    operation["responses"]["200"]["description"] = "Done".into();
    for statuses in ["4XX", "5XX"] {
        operation["responses"][statuses] = described.failure.clone();
    }
    let shared = described.parameters.iter().filter(|(part, _)| path.contains(&format!("{{{part}}}")));
    let parameters = shared.map(|(_, parameters)| parameters).chain(operation.get("parameters"));
    operation["parameters"] = parameters.filter_map(Value::as_array).flatten().cloned().collect();
}

fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
