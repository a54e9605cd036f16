"""Starts a real kube-apiserver of a chosen version on loopback, and talks to it over one connection.

It needs micromamba, openssl and etcd on PATH. The servers come from conda-forge and are kept in the user's cache.
"""

import http.client
import json
import os
import secrets
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

MINORS = range(29, 35)
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tfvalues-dev"
# These judge an object by what else the cluster holds.
STATEFUL_ADMISSION = (
    "ServiceAccount,NamespaceLifecycle,Priority,RuntimeClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
)
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
MAX_REQUEST_BYTES = 3 << 20
Json = Any


@dataclass
class Answer:
    verdict: str
    """One of accepted, dropped, refused and unserved."""
    message: str = ""


class Client:
    def __init__(self, port: int, token: str, certificate: Path) -> None:
        context = ssl.create_default_context(cafile=certificate)
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=120)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.served: dict[str, dict[str, Json]] = {}

    def request(self, method: str, path: str, body: Json = None) -> tuple[int, bytes]:
        for attempts_left in (1, 0):
            try:
                self.connection.request(method, path, None if body is None else json.dumps(body), self.headers)
                response = self.connection.getresponse()
                return response.status, response.read()
            except OSError:
                # The server closes a connection that has been idle.
                self.connection.close()
                if not attempts_left:
                    raise
        raise AssertionError

    def get(self, path: str) -> Json:
        status, body = self.request("GET", path)
        return json.loads(body) if status == 200 else {}

    def api_versions(self) -> list[str]:
        return ["v1"] + [each["groupVersion"] for group in self.get("/apis")["groups"] for each in group["versions"]]

    def resources(self, api_version: str) -> dict[str, Json]:
        """The resources of one API version, by kind."""
        if api_version not in self.served:
            found = self.get(prefix(api_version)).get("resources", [])
            self.served[api_version] = {each["kind"]: each for each in found if "/" not in each["name"]}
        return self.served[api_version]

    def collection(self, item: Json) -> str | None:
        """The address at which an object is created, if its kind is served."""
        resource = self.resources(str(item.get("apiVersion"))).get(str(item.get("kind")))
        if resource is None:
            return None
        metadata = item.get("metadata")
        namespace = (metadata.get("namespace") if isinstance(metadata, dict) else None) or "default"
        scope = f"/namespaces/{quote(str(namespace), safe='')}" if resource["namespaced"] else ""
        return f"{prefix(item['apiVersion'])}{scope}/{resource['name']}"

    def dry_run(self, item: Json) -> Answer:
        """Asks strictly first. If only unknown fields stand in the way, asks again as Helm does."""
        collection = self.collection(item)
        if collection is None:
            return Answer("unserved")
        complaint = self.complaint(f"{collection}?dryRun=All&fieldValidation=Strict", item)
        if complaint is None:
            return Answer("accepted")
        if "strict decoding error" not in complaint:
            return Answer("refused", complaint)
        refusal = self.complaint(f"{collection}?dryRun=All&fieldValidation=Ignore", item)
        return Answer("dropped", complaint) if refusal is None else Answer("refused", refusal)

    def complaint(self, path: str, item: Json) -> str | None:
        try:
            status, body = self.request("POST", path, item)
        except OSError:
            if len(json.dumps(item)) <= MAX_REQUEST_BYTES:
                raise
            return "the server hung up on an object that is too large"
        # A name is found to be taken only after the object has passed validation.
        return None if status < 300 or status == 409 else json.loads(body)["message"]

    def define(self, definitions: list[Json]) -> list[Json]:
        """Creates CustomResourceDefinitions, and gives those that the server took."""
        made = [each for each in definitions if self.request("POST", DEFINITIONS, each)[0] < 300]
        self.await_kinds(made, served=True)
        # For its first five seconds a new kind makes each request wait for two.
        time.sleep(5 if made else 0)
        return made

    def forget(self, definitions: list[Json]) -> None:
        for definition in definitions:
            self.request("DELETE", f"{DEFINITIONS}/{definition['metadata']['name']}")
        self.await_kinds(definitions, served=False)

    def await_kinds(self, definitions: list[Json], served: bool) -> None:
        for spec in (definition["spec"] for definition in definitions):
            for version in (each["name"] for each in spec["versions"] if each["served"]):
                for _ in range(300):
                    self.served.pop(f"{spec['group']}/{version}", None)
                    if (spec["names"]["kind"] in self.resources(f"{spec['group']}/{version}")) == served:
                        break
                    time.sleep(0.1)


def prefix(api_version: str) -> str:
    return f"/{'apis' if '/' in api_version else 'api'}/{quote(api_version)}"


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def program(minor: int) -> Path:
    home = CACHE / f"kubernetes-1.{minor}"
    if not home.exists():
        package = f"kubernetes-server=1.{minor}"
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", "--no-deps", package], check=True
        )
    return home / "bin/kube-apiserver"


@contextmanager
def running(command: Path | str, flags: dict[str, object]) -> Iterator[None]:
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    with subprocess.Popen([command, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def connect(port: int, token: str, certificate: Path) -> Client:
    for _ in range(600):
        try:
            client = Client(port, token, certificate)
            if client.request("GET", "/readyz")[0] == 200:
                return client
        except OSError:
            pass
        time.sleep(0.5)
    raise TimeoutError("kube-apiserver did not become ready")


@contextmanager
def server(minor: int) -> Iterator[Client]:
    executable, token = program(minor), secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", home / "accounts.key", "2048"], check=True, capture_output=True)
        port, *etcd_ports = free_ports(3)
        store, peer = (f"http://127.0.0.1:{each}" for each in etcd_ports)
        etcd: dict[str, object] = {
            "data-dir": home / "etcd",
            "listen-client-urls": store,
            "advertise-client-urls": store,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        flags: dict[str, object] = {
            "etcd-servers": store,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "cert-dir": home,
            "token-auth-file": home / "tokens.csv",
            "authorization-mode": "RBAC",
            "allow-privileged": "true",
            "service-cluster-ip-range": "10.96.0.0/16",
            "service-account-issuer": "https://localhost",
            "service-account-key-file": home / "accounts.key",
            "service-account-signing-key-file": home / "accounts.key",
            "disable-admission-plugins": STATEFUL_ADMISSION,
        }
        with running("etcd", etcd), running(executable, flags):
            yield connect(port, token, home / "apiserver.crt")
