"""Browser test helpers."""

import shutil

from playwright.sync_api import expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

expect.set_options(timeout=20_000)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_link(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def search_subject(page, subject):
    page.get_by_label("The person's id").fill(subject)
    click_button(page, "Find")


def submit_dialog(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def fill_rescore_form(container, label, text):
    container.locator(".rescore details").evaluate("details => details.open = true")
    container.get_by_label(label).fill(text)
    click_button(container, "Rescore")
