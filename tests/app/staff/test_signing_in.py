import re
import shlex
import stat
import subprocess
from datetime import timedelta

import pytest
import requests

from manuscripts.domain.clock import now
from manuscripts.store.staff import accounts
from tests.support.cli import NAME, PASSWORD
from tests.support.site import Site


def test_with_no_account_the_site_says_how_to_make_one(site):
    assert "frontispiece add-account" in site.get("/staff/", follow_redirects=True).text


def test_every_staff_address_needs_a_sign_in_and_every_change_a_token(shelf, sample, site, librarian):
    book = sample("herbal")
    values = {"book_id": book["id"], "page_id": book["pages"][0]["id"], "filename": "site.css"}
    urls, before, checked = site.app.url_map.bind("localhost"), shelf.books(), 0
    for rule in site.app.url_map.iter_rules():
        url = urls.build(rule.endpoint, {name: values.get(name, 1) for name in rule.arguments})
        if "POST" in rule.methods:
            only_shows_the_form_again = rule.endpoint == "sign_in.keep_form"
            assert librarian.post(url, data={"action": "hide"}).status_code == (
                200 if only_shows_the_form_again else 400
            )
        if rule.endpoint.startswith("staff."):
            reply = site.send(url, action="hide") if "POST" in rule.methods else site.get(url)
            assert reply.location.startswith("/staff/sign-in")
            checked += 1
    assert checked > 15
    assert shelf.books() == before


@pytest.mark.both_databases
def test_guessing_is_throttled_even_across_restarts_and_then_forgiven(cli, catalogue, monkeypatch):
    cli.add_account()

    def attempt(password, address="127.0.0.1"):
        return Site(catalogue).send("/staff/sign-in", address, name=f" {NAME.upper()}", password=password).status_code

    assert [attempt("wrong") for _ in range(6)] == [401] * 5 + [429]
    assert attempt(PASSWORD) == 429
    assert attempt(PASSWORD, "127.0.0.2") == 303
    monkeypatch.setattr(accounts, "now", lambda: now() + timedelta(minutes=16))
    assert attempt(PASSWORD) == 303


def test_neither_many_names_nor_many_addresses_get_round_the_throttle(catalogue):
    with catalogue.writing() as connection:
        assert sum(accounts.admit_attempt(connection, f"name {number}", "one") for number in range(99)) == 20
        assert sum(accounts.admit_attempt(connection, NAME, f"address {number}") for number in range(99)) == 50


@pytest.mark.parametrize("ending", ["sign-out", "set-password", "remove-account"])
def test_a_copied_session_ends_with_the_original(cli, catalogue, librarian, ending):
    copy, name = Site(catalogue), librarian.app.config["SESSION_COOKIE_NAME"]
    copy.client.set_cookie(name, librarian.client.get_cookie(name).value)
    assert copy.get("/staff/").status_code == 200
    if ending == "sign-out":
        librarian.send("/staff/sign-out")
    else:
        cli(ending, NAME, input="another password\n" * 2)
    assert copy.get("/staff/").status_code == 303


def test_signing_in_leads_back_only_to_our_own_pages(cli, site):
    cli.add_account()
    for wanted, expected in (("/staff/review", "/staff/review"), ("//example.org/staff/", "/staff/")):
        assert site.send(f"/staff/sign-in?next={wanted}", name=NAME, password=PASSWORD).location == expected


def test_the_key_is_generated_and_kept_private(catalogue):
    key = Site(catalogue).app.secret_key
    assert len(key) == 64
    assert Site(catalogue).app.secret_key == key
    assert stat.S_IMODE((catalogue.folder / "secret-key").stat().st_mode) == 0o600


def test_the_cookie_stays_with_our_prefix_and_off_plain_http(cli, catalogue):
    cli.add_account()
    cookie = Site(catalogue, base_url="https://example.org/covers/").get("/staff/sign-in").headers["Set-Cookie"]
    assert {"HttpOnly", "Secure", "SameSite=Lax", "Path=/covers"} <= set(cookie.split("; "))


def test_accounts_need_a_new_name_and_a_long_password(cli):
    assert "from 10" in cli("add-account", NAME, "--password-stdin", input="short", exits=1).stderr
    cli("add-account", NAME, input=f"{PASSWORD}\n" * 2)
    assert "already" in cli("add-account", NAME.title(), exits=1).stderr
    assert cli("accounts").stdout == f"{NAME}\n"
    assert not any(PASSWORD.encode() in path.read_bytes() for path in cli.library.glob("catalogue*"))


@pytest.mark.parametrize(("options", "last"), [([], 429), (["--trusted-proxy", "127.0.0.1"], 401)])
def test_a_forwarded_address_is_believed_only_from_the_trusted_proxy(cli, options, last):
    cli.add_account()
    with cli.serving("--no-worker", *options) as site, requests.Session() as browser:
        url = f"{site}/staff/sign-in"
        form = {"csrf_token": re.search(r'csrf_token" value="(.+?)"', browser.get(url).text)[1], "name": NAME}
        replies = [browser.post(url, form, headers={"X-Forwarded-For": f"127.0.1.{n}"}) for n in range(6)]
    assert replies[-1].status_code == last


@pytest.mark.parametrize(("proxy", "status"), [(None, 303), ("127.0.0.9", 429)])
def test_strangers_behind_an_unnamed_proxy_do_not_lock_librarians_out(cli, catalogue, proxy, status):
    cli.add_account()
    with catalogue.writing() as connection:
        for number in range(20):
            accounts.admit_attempt(connection, f"guess {number}", "127.0.0.1")
    assert (
        Site(catalogue, trusted_proxy=proxy).send("/staff/sign-in", name=NAME, password=PASSWORD).status_code == status
    )


def test_the_command_that_the_site_prints_makes_its_first_account(shelf, tmp_path):
    with shelf.process("serve", "--port", 0, "--no-worker") as site:
        command = site.stderr.readline().partition("run: ")[2].strip()
    subprocess.run([*shlex.split(command), "--password-stdin"], input=PASSWORD, text=True, cwd="/", env={}, check=True)
    assert shelf("accounts").stdout == "name\n"
