import uuid

import pytest

from tests.mirror import seaweed


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    try:
        seaweed.weed_program()
    except seaweed.NotInstallable as reason:
        pytest.skip(str(reason))
    with seaweed.serving(tmp_path_factory.mktemp("seaweedfs")) as endpoint:
        yield endpoint


@pytest.fixture
def s3_url(s3_endpoint):
    with seaweed.aimed_at(s3_endpoint):
        yield f"s3://mirrors/{uuid.uuid4().hex}"


@pytest.fixture(params=["folder", "git", "s3"])
def url(request, tmp_path):
    if request.param == "s3":
        return request.getfixturevalue("s3_url")
    return str(tmp_path / ("a mirror.git" if request.param == "git" else "a mirror"))
