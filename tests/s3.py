"""An S3 server on 127.0.0.1, as fixtures: `from tests.s3 import bucket, s3_server`."""

import logging
import os
import uuid

import pytest

CLIENT_SETTINGS = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@pytest.fixture(scope="module")
def s3_server():
    """The server's URL. The environment points every client at it, in subprocesses too."""
    s3fs = pytest.importorskip("s3fs")
    moto = pytest.importorskip("moto.server")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = moto.ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {**CLIENT_SETTINGS, "AWS_ENDPOINT_URL": url}.items():
            patch.setenv(name, value)
        s3fs.S3FileSystem.clear_instance_cache()
        yield url
        s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


class Bucket:
    def __init__(self):
        import s3fs

        self.address = f"s3://bucket-{uuid.uuid4().hex}"
        self._client = s3fs.S3FileSystem(use_listings_cache=False)
        self._client.mkdir(self.address)

    def put(self, key, content):
        """Store text or bytes, and return the object's address."""
        data = content.encode() if isinstance(content, str) else content
        self._client.call_s3("put_object", Bucket=self.address[5:], Key=key, Body=data)
        return f"{self.address}/{key}"

    def get(self, key):
        return self._client.cat_file(f"{self.address}/{key}")

    def keys(self):
        return [name.partition("/")[2] for name in self._client.find(self.address)]


@pytest.fixture
def bucket(s3_server):
    """A new, empty bucket."""
    return Bucket()
