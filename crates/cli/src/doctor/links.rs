//! Checks of what is running.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Doctor, Finding};
use crate::session::{Session, data};

const HTTP_DEADLINE: Duration = Duration::from_secs(2);

pub(super) fn hub(doctor: &Doctor) -> Result<Finding> {
    let pong = data(&Session::new(doctor.environment)?.run("ping", &Value::Null)?)?;
    let notice = pong["notice"].as_str().map(|notice| Finding::Note(notice.to_owned()));
    Ok(notice.unwrap_or_else(|| {
        Finding::Fine(format!("port {}, pid {}", doctor.environment.bridge_port, pong["pid"]))
    }))
}

pub(super) fn browser(doctor: &Doctor) -> Result<Finding> {
    let status =
        data(&Session::new(doctor.environment)?.run("bridge_status", &json!({"wait": true}))?)?;
    let list = |key: &str| status[key].as_array().into_iter().flatten();
    let problems: Vec<&str> = list("problems").filter_map(Value::as_str).collect();
    let names: Vec<&str> =
        list("browsers").filter_map(|browser| browser["name"].as_str()).collect();
    Ok(if problems.is_empty() {
        Finding::Fine(names.join(", "))
    } else {
        Finding::Broken(problems.join(" "))
    })
}

pub(super) fn http(doctor: &Doctor) -> Result<Finding> {
    let port = doctor.environment.http_port;
    let Ok(mut stream) =
        TcpStream::connect_timeout(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)), HTTP_DEADLINE)
    else {
        return Ok(Finding::Fine(
            "not running; only HTTP clients need `agentic-tabs serve`".into(),
        ));
    };
    stream.set_read_timeout(Some(HTTP_DEADLINE))?;
    let mut answer = Vec::new();
    let request = format!("GET / HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\r\n");
    drop(
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.take(4096).read_to_end(&mut answer)),
    );
    Ok(match String::from_utf8_lossy(&answer).contains(agentic_tabs_http::SIGNPOST) {
        true => Finding::Fine(doctor.environment.http_url()),
        false => Finding::Broken(format!(
            "Port {port} is held by another program. Stop it, or set AGENTIC_TABS_HTTP_PORT."
        )),
    })
}
