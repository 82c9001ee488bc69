"""Made-up exports, and a collection as the page's script uses it."""

import time

import pytest
import serving

LIBRARY = """\
TY  - JOUR
TI  - Wake interaction and blade fatigue in tidal turbine arrays
AU  - Roe, Jo
PY  - 2021
DO  - 10.1000/tides
AB  - Tidal turbines in an array stand in each other's wakes. We model blade fatigue with large eddy simulation, and stagger the rows to halve it.
KW  - tidal energy
KW  - Article
N1  - Lent to the reading room
ER  -

TY  - JOUR
TI  - Drought and the yield of maize on small farms
AU  - Poe, Bo
PY  - 2019
JO  - Journal of Dry Farming
AB  - A long drought cut the yield of maize on the small farms of the region. Prices rose, and food security fell.
KW  - smallholders
ER  -

"""  # noqa: E501
TABLE = """\
Title,Authors,Year,Source title,DOI,Abstract,Author Keywords
Wake interaction and blade fatigue in tidal turbine arrays,Roe J.,2021,,10.1000/tides,,marine power
Drought and the yield of maize on small farms,Poe B.,2018,Meeting on Harvests,,,
Maize after a drought,Doe C.,2022,,,Small farms sowed maize again after the drought. Food security rose with the yield.,=seed; markets
الشعر في العصور الوسطى,,2020,,,تدرس هذه الورقة الشعر العربي في العصور الوسطى وأثر الموسيقى في أوزان الشعر العربي.,
"""  # noqa: E501


class Collection:
    def __init__(self, client, id=None, name="Tides"):
        self.client = client
        self.id = id or client.post("/api/collections", json={"name": name}).json()["id"]
        self.path = f"/api/collections/{self.id}"

    def call(self, method, path="", body=None, **query):
        reply = self.client.request(method, self.path + path, json=body, params=query)
        assert reply.is_success, reply.text
        return reply.json()

    def add(self, name, content, **query):
        """What was read of it."""
        reply = self.client.post(
            f"{self.path}/files", params={"name": name, **query}, content=content
        )
        assert reply.is_success, reply.text
        return self.settled()["files"][-1]

    def settled(self):
        while True:
            state = self.call("GET")
            if all(job["state"] != "running" for job in state["jobs"].values()):
                return state
            time.sleep(0.01)

    def titles(self, **query):
        return [row["title"] for row in self.call("GET", "/documents", **query)["documents"]]

    def phrases(self, key):
        return {row["phrase"]: row for row in self.call("GET", f"/documents/{key}")["phrases"]}

    def decide(self, key, phrase, accepted):
        return self.call(
            "PUT", f"/documents/{key}/phrase", {"phrase": phrase, "accepted": accepted}
        )

    def pair(self, record, kept, same):
        return self.call("PUT", "/pairs", {"record": record, "kept": kept, "same": same})["counts"]

    def make(self, kind, **choices):
        self.call("POST", f"/{kind}", choices)
        job = self.settled()["jobs"][kind]
        assert job["state"] == "done", job
        return self.client.get(f"{self.path}/{kind}")

    def download(self, format, suggest=False):
        return self.make("download", format=format, suggest=suggest).content


@pytest.fixture
def exports():
    return {"library.ris": LIBRARY, "search.csv": TABLE}


@pytest.fixture
def open_collection(tmp_path):
    """Each call starts a server on the same workspace."""

    def open_collection(id=None, **settings):
        return Collection(serving.connect(tmp_path / "workspace", **settings), id)

    return open_collection


@pytest.fixture
def empty(open_collection):
    return open_collection()


@pytest.fixture
def collection(empty, exports):
    """Its records 1-1 and 2-1 are merged, and 1-2 and 2-2 are a likely pair."""
    for name, text in exports.items():
        empty.add(name, text)
    return empty
