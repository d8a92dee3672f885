"""Answers a question as a reader would."""

from playwright.sync_api import expect

from tests.support.reader import SCROLL_INTO_VIEW


def locate_question(page, name):
    question = page.locator(f'[data-question="{name}"]')
    question.locator(".response").evaluate(SCROLL_INTO_VIEW)
    return question


def enter_response(question, response):
    if question.locator(".option").count():
        question.locator(".response").get_by_label(response).check()
    else:
        question.locator(".response").get_by_role("textbox").fill(str(response))


def submit_response(question):
    question.get_by_role("button", name="Check").click()


def expect_verdict(question, verdict, expected_text):
    expect(question.locator(".verdict")).to_contain_text(expected_text, use_inner_text=True)
    expect(question).to_have_attribute("data-verdict", verdict)
