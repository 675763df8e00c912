"""Writing a table into a file that a person wrote."""

import tomllib

import pytest

from orchestrator.settings_edit import edit_settings

CHOICE = {"method": "bayes", "max_answers": 7, "answers_per_item": None}
TASK = '\n# About the task\n[task]\nreward = "0.05"  # fair\n'


def test_only_the_values_change(tmp_path):
    path = tmp_path / "c.toml"
    written = '# Mine\nname = "a"\n\n[policy]\nmethod = "{}"  # which\nmax_answers   = {}\n{}' + TASK
    path.write_text(written.format("vote", 13, "answers_per_item = 3.0\n"))
    edit_settings(path, {"policy": CHOICE})
    assert path.read_text() == written.format("bayes", 7, "")


@pytest.mark.parametrize(
    "policy",
    [
        "",
        'policy = "calibration/policy.toml"\n',
        'policy = { method = "vote", answers_per_item = 3.0 }\n',
        'policy.method = "vote"\npolicy.answers_per_item = 3.0\n',
        'policy.method = "vote"\n',
        "[policy]\n",
    ],
)
def test_every_way_to_write_the_table_is_edited(tmp_path, policy):
    path = tmp_path / "c.toml"
    path.write_text(f'name = "a"  # mine\n{policy}{TASK}')
    edit_settings(path, {"policy": CHOICE})
    assert tomllib.loads(path.read_text()) == {
        "name": "a",
        "policy": {"method": "bayes", "max_answers": 7},
        "task": {"reward": "0.05"},
    }
    assert "# mine" in path.read_text()
    assert TASK in path.read_text()


def test_line_ends_permissions_and_a_link_are_kept(tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "link.toml"
    real.write_bytes(b'\xef\xbb\xbf[policy]\r\nmethod = "vote"\r\n')
    real.chmod(0o600)
    link.symlink_to(real)
    edit_settings(link, {"policy": CHOICE})
    assert real.read_bytes() == b'\xef\xbb\xbf[policy]\r\nmethod = "bayes"\r\nmax_answers = 7\r\n'
    assert (real.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)
