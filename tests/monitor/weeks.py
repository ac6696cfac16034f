from tests.cli.weeks import KNOWN, trees

LABELLED = trees(0, oak=100, ash=100, birch=100)


def truth(seed, **counts):
    return trees(seed, **KNOWN | counts)


def week(seed, **counts):
    return truth(seed, **counts).drop(columns="kind")


def kinds(result):
    return [(change.kind, change.name or change.group) for change in result.changes]


def stored(monitor):
    return b"".join(path.read_bytes() for path in sorted(monitor.folder.iterdir()))
