import logging

from phototagger.core import log


def test_a_log_that_is_started_afresh_keeps_another_process_s_lines(monkeypatch, tmp_path):
    monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path))
    log.log_file().write_bytes(b"old\n" * 2_000_000)
    with log.log_file().open("ab", buffering=0) as other, log.logging_to_file():
        other.write(b"theirs\n")
        logging.getLogger("phototagger").info("ours")
    assert [line.split()[-1] for line in log.log_file().read_bytes().splitlines()] == [
        b"theirs",
        b"ours",
    ]
