import pytest


@pytest.fixture(params=["cascades", "yunet"])
def detector(request):
    """The setting that chooses each detector."""
    return f"face.model={request.getfixturevalue('yunet') if request.param == 'yunet' else 'cascades'}"
