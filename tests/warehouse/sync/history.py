"""Commits on the local server."""


def serve_range(github, previous, commits):
    """Offer {sha: (message, paths)} as the first parents after `previous`, and return them."""
    listed, parent = [], previous
    for sha, (message, paths) in commits.items():
        details = {"message": message, "committer": {"date": github.now()}}
        listed.append({"sha": sha, "parents": [{"sha": parent}], "commit": details})
        _paged(github, f"/commits/{sha}", "files", [{"filename": path} for path in paths])
        parent = sha
    _paged(github, f"/compare/{previous}...{parent}", "commits", listed)
    return listed


def _paged(github, path, key, items):
    github.routes[path] = lambda request: github.page(items, path, request.query, key)
