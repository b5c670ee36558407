import pytest

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.scheme import parse_scheme


@pytest.fixture(scope="session")
def scheme():
    return parse_scheme("""
        name: small
        labels:
          - {key: effusion, title: Pleural effusion}
          - {key: surgery, kind: flag}
          - {key: side, kind: choice, parent: surgery, options: [left, right]}
        spans:
          - {key: finding}
          - {key: anatomy, title: Body part}
    """)


@pytest.fixture
def save(tmp_path):
    def save(content, name="reports.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save, scheme):
    return lambda content, name="reports.csv", **options: read_records(
        [save(content, name)], ReadOptions(**options), scheme
    )


@pytest.fixture
def refusal(read):
    def refusal(*arguments, **options):
        with pytest.raises(Refusal) as raised:
            read(*arguments, **options)
        return str(raised.value)

    return refusal
