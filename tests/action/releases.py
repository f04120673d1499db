"""One release and its assets, on the local server."""

from itertools import count

from tests.warehouse.sync.server import Answer, refusal


class Releases:
    def __init__(self, github, storage):
        self._github, self._storage = github, storage
        self._ids = count(1)
        self.exists = False
        self.assets = {}  # by name
        github.routes |= {
            "/releases": self._create,
            "/releases/tags/benchhouse-data": self._describe,
            "/releases/1/assets": self._list_or_upload,
        }

    def add(self, name, content, state="uploaded"):
        self.exists, key = True, next(self._ids)
        self.assets[name] = {
            "id": key,
            "name": name,
            "state": state,
            "created_at": self._github.now(),
        }
        self._storage.routes[f"/blobs/{key}"] = content

        def serve(request):
            if request.method == "DELETE":
                del self.assets[name]
                return Answer(204)
            if request.headers["accept"] != "application/octet-stream":
                return Answer(200, self.assets[name])
            return refusal(302, location=f"{self._storage.url}/repos/acme/lib/blobs/{key}")

        self._github.routes[f"/releases/assets/{key}"] = serve
        return self.assets[name]

    def content(self, name):
        return self._storage.routes[f"/blobs/{self.assets[name]['id']}"]

    def _create(self, request):
        if self.exists or request.json()["tag_name"] != "benchhouse-data":
            return refusal(422, "Validation Failed")
        self.exists = True
        return self._describe(request)._replace(status=201)

    def _describe(self, request):
        if not self.exists:
            return refusal(404, "Not Found")
        upload_url = f"{self._github.url}/repos/acme/lib/releases/1/assets{{?name,label}}"
        return Answer(200, {"id": 1, "upload_url": upload_url})

    def _list_or_upload(self, request):
        if request.method == "GET":
            return Answer(200, list(self.assets.values()))
        if request.query["name"] in self.assets:
            return refusal(422, "Validation Failed")
        return Answer(201, self.add(request.query["name"], request.content))
