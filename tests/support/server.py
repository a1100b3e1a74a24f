"""A strict IIIF server on loopback, whose habits and faults a test can set."""

import io
import json
import math
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import documents
from tests.support.pages import drawn

CANVAS_SCALE = 3


@dataclass
class Request:
    path: str
    headers: dict
    time: float
    status: int = 0
    number: int = 0  # from 1, in the order of arrival


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    stream: object = None  # writes the whole raw reply itself


def jpeg(image):
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=90)
    return Answer(body=saved.getvalue())


class Server:
    def __init__(self, version=3, level=1, tls=None):
        self.version, self.level = version, level
        self.quality = "native" if version == 1 else "default"
        self.max_width, self.size_refusal = None, 400
        self.listed, self.tile, self.has_full = (4, 2), None, True
        self.documents, self.images, self.requests = {}, {}, []
        self.intercept = lambda request: None
        self.open = self.most_at_once = 0
        self.more_info = {}  # for every info.json
        self.pace = 0  # seconds that each answer takes
        self.lock = threading.Lock()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.http.handle_error = lambda *args: None
        if tls:
            self.http.socket = tls.wrap_socket(self.http.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.intercept = lambda request: Answer(stream=lambda out: None)  # for connections that are kept alive
        self.http.shutdown()
        self.http.server_close()

    @property
    def image_requests(self):
        return [request.path for request in self.requests if request.path.endswith(".jpg")]

    @property
    def page_requests(self):
        """Of whole pages at working size."""
        return [path for path in self.image_requests if re.search(r"/full/[1-5]\d\d,", path)]

    def quiet_for(self, seconds):
        return time.time() - self.requests[-1].time > seconds

    def publish(self, path, document):
        self.documents[path] = document
        return self.url + path

    def service(self, name):
        address = f"{self.url}/image/{name}"
        if self.version == 3:
            return {"id": address, "type": "ImageService3", "profile": f"level{self.level}"}
        profiles = {
            1: "http://library.stanford.edu/iiif/image-api/1.1/compliance.html#level{}",
            2: "http://iiif.io/api/image/2/level{}.json",
        }
        return {"@id": address, "profile": profiles[self.version].format(self.level)}

    def body(self, name):
        if name not in self.images:
            self.images[name] = drawn(name).image
        width, height = self.images[name].size
        return documents.image(f"{self.url}/preview/{name}", service=[self.service(name)], width=width, height=height)

    def book(self, names, path="/manifest.json", **more):
        """Publish a manifest of drawn pages, each labelled with its name."""
        canvas, manifest = (
            (documents.canvas, documents.manifest) if self.version == 3 else (documents.canvas_2, documents.manifest_2)
        )
        canvases = []
        for name in names.split():
            body = self.body(name)
            size = body["width"] * CANVAS_SCALE, body["height"] * CANVAS_SCALE
            canvases.append(canvas(body, label=name, id=f"{self.url}/canvas/{name}", size=size))
        return self.publish(path, manifest(*canvases, id=self.url + path, **more))

    def long_book(self, count, path="/manifest.json", prefix="p"):
        """Many pages that are cheap to make."""
        names = [f"{prefix}{number}" for number in range(count)]
        self.images |= dict.fromkeys(names, drawn("text").image.resize((400, 560)))
        return self.book(" ".join(names), path, label=path)

    def info(self, name):
        width, height = self.images[name].size
        info = self.service(name) | {"width": width, "height": height}
        info |= {
            "@context": f"http://iiif.io/api/image/{self.version}/context.json",
            "protocol": "http://iiif.io/api/image",
        }
        info["sizes"] = [{"width": width // factor, "height": height // factor} for factor in self.listed]
        if self.tile:
            info["tiles"] = [{"width": self.tile, "scaleFactors": [1, 2, 4]}]
        if self.max_width and self.version == 2:
            info["profile"] = [info["profile"], {"maxWidth": self.max_width}]
        elif self.max_width:
            info["maxWidth"] = self.max_width
        return info | self.more_info

    def _static_files(self, width, height):
        def spelled(across, down):
            return f"{across},{down if self.version == 3 else ''}"

        yield from (("full", spelled(width // factor, height // factor)) for factor in self.listed)
        yield from [("full", "max" if self.version == 3 else "full")] * self.has_full
        for factor in (1, 2, 4) if self.tile else ():
            step = self.tile * factor
            for x, y in ((x, y) for x in range(0, width, step) for y in range(0, height, step)):
                across, down = min(step, width - x), min(step, height - y)
                yield f"{x},{y},{across},{down}", spelled(math.ceil(across / factor), math.ceil(down / factor))

    def _image(self, name, region, size):
        image = self.images[name]
        if self.level == 0 and (region, size) not in self._static_files(*image.size):
            return Answer(404)
        if region != "full":
            x, y, width, height = map(int, region.split(","))
            if x + width > image.width or y + height > image.height:
                return Answer(400)
            image = image.crop((x, y, x + width, y + height))
        if size == ("max" if self.version == 3 else "full"):
            size = f"{image.width},"
        if not (match := re.fullmatch(r"(\d+),(\d*)", size)):
            return Answer(400)
        width = int(match[1])
        height = round(image.height * width / image.width)
        if width > image.width or max(width, height) > (self.max_width or math.inf):
            return Answer(self.size_refusal)
        return jpeg(image.resize((width, height)))

    def answer(self, path):
        if path in self.documents:
            document = self.documents[path]
            return document if isinstance(document, Answer) else Answer(body=json.dumps(document).encode())
        match path.split("/"):
            case ["", "image", name, "info.json"] if name in self.images:
                return Answer(body=json.dumps(self.info(name)).encode())
            case ["", "image", name, region, size, "0", file] if name in self.images and file == f"{self.quality}.jpg":
                return self._image(name, region, size)
        return Answer(404)

    def _handler(server):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                request = Request(self.path, dict(self.headers), time.time())
                with server.lock:
                    server.requests.append(request)
                    request.number = len(server.requests)
                    server.open += 1
                    server.most_at_once = max(server.most_at_once, server.open)
                time.sleep(server.pace)
                answer = server.intercept(request) or server.answer(self.path)
                request.status = answer.status
                with server.lock:
                    server.open -= 1
                if answer.stream:
                    self.close_connection = True
                    with suppress(OSError):
                        answer.stream(self.wfile)
                    return
                usual = {"Content-Length": len(answer.body), "Access-Control-Allow-Origin": "*"}
                self.send_response(answer.status)
                for name, value in (usual | answer.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(answer.body)

            def log_message(self, *args):
                pass

        return Handler
