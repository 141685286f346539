"""`tidemark test --shuffle` finds the models whose table depends on batching, and no others."""

import pytest
import yaml

pytestmark = pytest.mark.slow
on_duckdb = pytest.mark.parametrize("engine_name", ["duckdb"], indirect=True, scope="module")

LOG = "{{ source('shop', 'log') }}"
WINDOW = "{{ tidemark.in_window('seq') }}"
JOINED = "select seq, log.id, name from {{ ref('staged') }} as log %s join {{ source('shop', 'owners') }} as owners"
JOINED += f" on log.owner_ref = owners.id where {WINDOW}"
STAGED = f"from {{{{ ref('staged') }}}} where {WINDOW}"
CUT, CLOCK, JOIN = "depends on where the runs are cut", "two builds of the same rows", "source('shop', 'owners')"

# Each with its cause, and the rows in each run of the smallest scenario.
FAULTY = {
    "summed": (f"select id, max(seq) as seq, sum(v) as total {STAGED} group by id", CUT, [1, 1]),
    "ranked": (f"select id, seq, row_number() over (partition by id order by seq) as nth {STAGED}", CUT, [1, 1]),
    "left_joined": (JOINED % "left", JOIN, [1, 1]),
    "inner_joined": (JOINED % "inner", JOIN, [3, 1]),
    "stamped": (f"select id, seq, current_timestamp as loaded_at {STAGED}", CLOCK, [1]),
    "wrong_on": ("select id, count(*) over () as ids from {{ tidemark.follow(ref('sound'), 'id') }} as s", CUT, [1, 1]),
}


@pytest.fixture(scope="module")
def shop(project):
    """Too many keys for a sample to meet one twice by chance, and a cursor that is no column of the source."""
    columns = "'p' || cast(n as varchar) as place, n % 2000 as id, n % 7 + 1 as v, n % 2000 + 5000 as owner_ref"
    project.sql(f"create table raw.log as select {columns} from {project.engine.series(1, 6000)} as t (n)")
    owners = f"select n as id, 'it''s ' || cast(n as varchar) as name from {project.engine.series(5000, 7000)} as t (n)"
    project.sql(f"create table raw.owners as {owners}")
    tables = [{"name": "log"}, {"name": "owners"}]
    project.write("models/sources.yml", {"sources": [{"name": "shop", "schema": "raw", "tables": tables}]})
    project.write("models/staged.sql", f"select cast(substr(place, 2) as bigint) as seq, id, v, owner_ref from {LOG}")
    for name, (query, _, _) in FAULTY.items():
        project.stream(name, query, {"mode": "derived", "trust_on": True} if "follow(" in query else {"cursor": "seq"})
    sound = {"cursor": "seq", "contiguous": True, "lookback": 10_000, "ignore_changes": "loaded_at"}
    project.stream("sound", f"select id, seq, v, current_timestamp as loaded_at {STAGED}", sound)
    project.stream("nothing", f"select id, seq {STAGED} and v < 0", {"cursor": "seq"})
    return project


@pytest.fixture(scope="module")
def shuffled(shop):
    report = shop.report("test", "--shuffle", "--rows", 8, "--cuts", 2, exit_code=1)
    return {scenario["model"]: scenario for scenario in report["scenarios"]}


@on_duckdb
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_found_and_made_small(shuffled, name):
    _, cause, sizes = FAULTY[name]
    assert shuffled[name]["status"] == "fail", shuffled[name]
    assert cause in shuffled[name]["problems"][0]["message"]
    runs = yaml.safe_load(shuffled[name]["reproduction"])["scenarios"][0]["runs"]
    assert [sum(map(len, run["given"].values())) for run in runs] == sizes


@on_duckdb
def test_each_scenario_that_it_prints_fails(shop, shuffled):
    for name in FAULTY:
        shop.write(f"found/{name}.yml", shuffled[name]["reproduction"])
    report = shop.report("test", shop.folder / "found", exit_code=1)
    assert (report["failed"], report["passed"], report["errors"]) == (len(FAULTY), 0, 0)


@on_duckdb
def test_a_sound_model_passes_and_an_empty_one_does_not(shuffled):
    assert (shuffled["sound"]["status"], shuffled["nothing"]["status"]) == ("pass", "error")
    assert "no row of the sample reaches nothing" in shuffled["nothing"]["problems"][0]["details"][0]


@pytest.mark.parametrize("engine_name", ["postgres"], indirect=True, scope="module")
def test_a_seed_repeats_its_finding(shop):
    def found(seed):
        report = shop.report("test", "--shuffle", "summed", "--rows", 8, "--seed", seed, exit_code=1)
        return report["scenarios"][0]["reproduction"]

    assert found(0) == found(0) != found(1)
