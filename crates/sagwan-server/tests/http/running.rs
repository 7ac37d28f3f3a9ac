//! A server on a scratch store, and clients of it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread::JoinHandle;
use std::time::Duration;

use sagwan_core::{Config, Memory, NewKey, Source};
use sagwan_server::{Options, Server};
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::oneshot;
use ureq::http::{HeaderMap, Request};

pub struct Running {
    pub memory: Memory,
    pub address: SocketAddr,
    pub stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
    pub folder: TempDir,
}

impl Running {
    pub fn start() -> Self {
        Self::with(|_| ())
    }

    pub fn with(change: impl FnOnce(&mut Options)) -> Self {
        Self::with_model("none", change)
    }

    pub fn with_model(model: &str, change: impl FnOnce(&mut Options)) -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        let config = Config::new(folder.path().to_string_lossy()).model(model);
        let (memory, mut options) = (Memory::open(config).expect("a store"), Options::default());
        change(&mut options);
        let server = Server::bind("127.0.0.1:0", memory.space("default"), options).expect("a port");
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        let run = move || server.run(async { stopped.await.unwrap_or_default() }).expect("the server runs");
        Self { memory, address, stop: Some(stop), thread: Some(std::thread::spawn(run)), folder }
    }

    /// A client whose key reaches everything.
    pub fn owner(&self) -> Client {
        self.client(|_| ())
    }

    pub fn limited(&self, space: &str, ceiling: Source) -> Client {
        self.client(|key| (key.only_space, key.ceiling) = (Some(space.to_owned()), Some(ceiling)))
    }

    pub fn client(&self, change: impl FnOnce(&mut NewKey)) -> Client {
        let mut key = NewKey::default();
        change(&mut key);
        let (_, key) = self.memory.space("").keys().create(key).expect("a key");
        Client { address: self.address, key }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.take();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

pub struct Client {
    pub address: SocketAddr,
    pub key: String,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

impl Client {
    /// Sends `route`, which is a method and a path.
    pub fn send_with(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let (method, path) = route.split_once(' ').expect("a method and a path");
        let mut request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let bearer = format!("Bearer {}", self.key);
        let own = [("authorization", bearer.as_str()), ("content-type", "application/json")];
        for (name, value) in own.iter().skip(usize::from(self.key.is_empty())).chain(headers) {
            request = request.header(*name, *value);
        }
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let mut response = agent.run(request.body(body).expect("a request")).expect("an answer");
        let text = response.body_mut().read_to_string().expect("a body");
        let json = serde_json::from_str(&text).unwrap_or_default();
        Answer { status: response.status().as_u16(), headers: response.headers().clone(), text, json }
    }

    pub fn send(&self, route: &str, body: Value) -> Answer {
        self.send_with(route, &[], &if body.is_null() { String::new() } else { body.to_string() })
    }

    #[track_caller]
    pub fn ok(&self, route: &str, body: Value) -> Value {
        let answer = self.send(route, body);
        assert_eq!(answer.status, 200, "{route}: {}", answer.text);
        answer.json
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    /// Starts a POST, and returns once the server has admitted it and waits for its `length` bytes.
    pub fn begin(&self, path: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).expect("a connection");
        stream.set_read_timeout(Some(Duration::from_secs(60))).expect("a time-out");
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\nContent-Length: {length}\r\n\
             Expect: 100-continue\r\nConnection: close\r\n\r\n",
            self.key
        );
        stream.write_all(head.as_bytes()).expect("the head is sent");
        let mut interim = *b"HTTP/1.1 100 Continue\r\n\r\n";
        stream.read_exact(&mut interim).expect("an interim answer");
        assert!(interim.starts_with(b"HTTP/1.1 100"), "{}", String::from_utf8_lossy(&interim));
        stream
    }
}

/// Sends the rest of a request, and reads all of the answer.
pub fn finish(mut stream: TcpStream, rest: &str) -> String {
    stream.write_all(rest.as_bytes()).expect("the rest is sent");
    std::io::read_to_string(stream).expect("an answer")
}

/// One field of every item of a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().expect("a list").iter().map(|item| item[field].as_str().expect("a string")).collect()
}
