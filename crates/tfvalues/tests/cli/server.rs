//! An HTTP server on loopback that remembers what it was asked.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Debug)]
pub struct Asked {
    /// With the query.
    pub path: String,
    pub authorization: Option<String>,
}

pub struct Server {
    /// Such as `127.0.0.1:4000`.
    pub host: String,
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

/// A whole response. Each header ends in CRLF.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, length) = (body.as_ref(), body.as_ref().len());
    let head =
        format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
    [head.as_bytes(), body].concat()
}

/// A file of the repository that scripts/record/repository.py made.
pub fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/repository").join(name)
}

/// Serves the recorded repository in every folder.
pub fn repository(asked: &Asked) -> Vec<u8> {
    let name = asked.path.split('?').next().unwrap().rsplit('/').next().unwrap();
    fs::read(recorded(name)).map_or(response(404, "", ""), |file| response(200, "", file))
}

pub trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

impl Server {
    pub fn new(answer: impl Fn(&Asked) -> Vec<u8> + Send + Sync + 'static) -> Server {
        Server::streaming(move |asked, stream| _ = stream.write_all(&answer(asked)))
    }

    /// `answer` writes the response itself, at its own pace.
    pub fn streaming(answer: impl Fn(&Asked, &mut dyn Stream) + Send + Sync + 'static) -> Server {
        Server::start(None, answer)
    }

    pub fn secure(tls: ServerConfig, answer: impl Fn(&Asked) -> Vec<u8> + Send + Sync + 'static) -> Server {
        Server::start(Some(Arc::new(tls)), move |asked, stream| _ = stream.write_all(&answer(asked)))
    }

    fn start(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&Asked, &mut dyn Stream) + Send + Sync + 'static,
    ) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (host, asked) = (listener.local_addr().unwrap().to_string(), Arc::<Mutex<Vec<_>>>::default());
        let url = format!("{}://{host}", if tls.is_some() { "https" } else { "http" });
        let log = asked.clone();
        let serve = move |socket: TcpStream| {
            let mut stream: Box<dyn Stream> = match &tls {
                Some(tls) => Box::new(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), &socket)),
                None => Box::new(&socket),
            };
            match read(&mut *stream) {
                Some(request) => {
                    log.lock().unwrap().push(request.clone());
                    answer(&request, &mut *stream);
                }
                // Closing with a request unread would reset the connection, and might lose the TLS alert.
                None if tls.is_some() => {
                    _ = socket
                        .shutdown(Shutdown::Write)
                        .and_then(|()| (&socket).read_to_end(&mut Vec::new()));
                }
                None => {}
            }
        };
        thread::spawn(move || {
            thread::scope(|scope| {
                listener.incoming().flatten().for_each(|socket| _ = scope.spawn(|| serve(socket)))
            })
        });
        Server { url, host, asked }
    }

    /// What was asked since the last call.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }

    pub fn paths(&self) -> Vec<String> {
        self.asked().into_iter().map(|asked| asked.path).collect()
    }
}

/// `None` for a TLS handshake that fails, or that the server does not expect.
fn read(stream: &mut dyn Stream) -> Option<Asked> {
    let mut reader = BufReader::new(stream);
    reader.fill_buf().ok().filter(|start| start.starts_with(b"G"))?;
    let lines: Vec<_> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let authorization = lines.iter().find_map(|line| line.strip_prefix("authorization: "));
    Some(Asked {
        path: lines[0].split(' ').nth(1)?.to_owned(),
        authorization: authorization.map(str::to_owned),
    })
}
