from itertools import islice

import pytest

from benchhouse.ingest.github.client import Client, GitHubError
from benchhouse.ingest.github.items import as_pull_request
from benchhouse.ingest.github.listings import comment_pages, pull_pages
from tests.warehouse.sync.server import Answer


@pytest.fixture
def read():
    """Reads up to `limit` pages, and returns their items by key, and the last position."""
    client = Client(0)

    def read(listing, position=None, limit=None):
        pages = list(islice(listing(client, "/repos/acme/lib", position), limit))
        items = [item for page, _ in pages for item in page]
        return {item.get("id") or item["number"]: item for item in items}, pages[-1][1]

    return read


def test_edits_while_paging_hide_no_comment(github, read):
    for number in range(350):
        github.comment(number + 1, "first")
    github.intercept = lambda request: github.edit(len(github.requests), "second")
    seen, _ = read(comment_pages)
    assert seen == github.comments


def test_many_comments_in_one_second_are_paged_by_link(github, read):
    for number in range(420):
        github.comment(number + 1, "text", later_s=0 if number < 310 else 5)
    seen, _ = read(comment_pages)
    assert seen == github.comments
    assert len(github.requests) <= 7


def test_a_listing_that_comes_unsorted_is_read_to_its_end(github, read):
    for number in range(250):
        github.comment(number + 1, "first")
    github.edit(1, "second")

    def ignore_the_order(request):
        request.query.pop("sort", None)

    github.intercept = ignore_the_order
    seen, _ = read(comment_pages)
    assert seen == github.comments


def test_a_comment_that_is_listed_late_is_found_by_the_next_call(github, read):
    github.comment(1, "old")
    github.comment(1, "newest")
    _, position = read(comment_pages)
    late = github.comment(2, "written earlier, listed later", later_s=-20)
    seen, _ = read(comment_pages, position)
    assert late in seen
    assert 1 not in seen


def test_pull_requests_resume_where_they_stopped_and_catch_up(github, read):
    for number in range(1, 451):
        github.pull(number)
    first, position = read(pull_pages, limit=2)
    github.pull(3, title="Not yet seen, and now at the front")
    github.pull(449, title="Seen, and changed since")
    github.pull(451)
    rest, position = read(pull_pages, position)
    assert first | rest == github.pulls
    assert [request.query["page"] for request in github.requests] == list("123451")

    github.requests.clear()
    read(pull_pages, position)
    assert len(github.requests) == 1


def test_a_page_that_links_to_itself_is_an_error(github, read):
    github.intercept = lambda request: Answer(200, [], (("link", f'<{github.url}/a>; rel="next"'),))
    with pytest.raises(GitHubError, match="did not answer with a listing"):
        read(comment_pages)


@pytest.mark.parametrize(
    ("base", "default", "stored"),
    [("trunk", "trunk", None), ("master", "main", None), ("gh/7/base", "main", "gh/7/base")],
)
def test_only_a_base_branch_off_main_is_named(github, base, default, stored):
    github.pull(1, base=base)
    assert as_pull_request(github.pulls[1], "acme/lib", default).base_branch == stored


@pytest.mark.parametrize("listing", [comment_pages, pull_pages])
@pytest.mark.parametrize("manageable", [30, 1])
def test_a_listing_that_keeps_timing_out_is_read_in_smaller_pages(
    github, read, listing, manageable
):
    for number in range(1, 131):
        github.pull(number)
        github.comment(number, "text")

    def give_up_after_the_first_page(request):
        if len(github.requests) > 1 and int(request.query["per_page"]) > manageable:
            return Answer(504)
        return None

    github.intercept = give_up_after_the_first_page
    seen, position = read(listing)
    assert sorted(seen) == list(range(1, 131))
    assert github.statuses.count(504) <= 6

    github.intercept = lambda request: None
    github.requests.clear()
    read(listing, position)
    assert len(github.requests) == 1


def test_a_listing_that_fails_at_every_size_is_an_error(github, read):
    github.intercept = lambda request: Answer(502)
    with pytest.raises(GitHubError, match="502"):
        read(pull_pages)
