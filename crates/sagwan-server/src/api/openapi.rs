//! The OpenAPI file. Routes and inputs are generated from the handlers. Replies are the library's own types,
//! which know nothing of HTTP, so `openapi.yaml` describes them, with all that the routes have in common.

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct Described {
    document: Value,
    /// The schema of each operation's reply.
    replies: Map<String, Value>,
    /// The parameters of every route whose path has such a part.
    parameters: Map<String, Value>,
    /// What stands in for each `format` of our own.
    formats: Map<String, Value>,
    failure: Value,
}

pub(super) fn complete(generated: &utoipa::openapi::OpenApi) -> Value {
    let described: Described = serde_norway::from_str(include_str!("openapi.yaml"))
        .expect("every test of the server reads this file");
    let (mut generated, mut document) = (json!(generated), described.document.clone());
    expand_formats(&mut generated, &described.formats);
    for (path, methods) in members(&mut generated["paths"]) {
        for (_, operation) in members(methods) {
            complete_operation(path, operation, &described);
        }
    }
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    document["paths"] = generated["paths"].take();
    for (name, schema) in members(&mut generated["components"]["schemas"]) {
        document["components"]["schemas"][name] = schema.take();
    }
    document
}

fn complete_operation(path: &str, operation: &mut Value, described: &Described) {
    if let Some(schema) = operation["operationId"].as_str().and_then(|id| described.replies.get(id)) {
        let content = json!({ "application/json": { "schema": schema } });
        operation["responses"]["200"] = json!({ "description": "Done", "content": content });
    }
    for statuses in ["4XX", "5XX"] {
        operation["responses"][statuses] = described.failure.clone();
    }
    let shared = described.parameters.iter().filter(|(part, _)| path.contains(&format!("{{{part}}}")));
    let parameters = shared.map(|(_, parameters)| parameters).chain(operation.get("parameters"));
    operation["parameters"] = parameters.filter_map(Value::as_array).flatten().cloned().collect();
}

fn expand_formats(value: &mut Value, formats: &Map<String, Value>) {
    if let Some(Value::Object(meaning)) = value["format"].as_str().and_then(|name| formats.get(name))
        && let Value::Object(schema) = value
    {
        let is_optional = schema.get("type").is_some_and(Value::is_array);
        schema.remove("format");
        schema.extend(meaning.clone());
        if let Some(Value::Array(choices)) = schema.get_mut("enum").filter(|_| is_optional) {
            choices.push(Value::Null);
        }
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| expand_formats(item, formats)),
        Value::Object(fields) => fields.values_mut().for_each(|field| expand_formats(field, formats)),
        _ => {}
    }
}

fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
