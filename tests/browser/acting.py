"""What a person does on a page."""

from playwright.sync_api import expect


def settle(page):
    expect(page.locator("body[aria-busy]")).to_have_count(0)


def press(page, *keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def row(page, value):
    return page.locator(".suggestion", has=page.locator(f'input[name=value][value="{value}" i]'))


def download(page, address):
    return page.evaluate("address => fetch(address).then(answer => answer.text())", address)


def highlighted(page):
    return page.evaluate("() => [...CSS.highlights.get('current') ?? []].map(String).join('').trim()")


def send(page, selector, name, data):
    page.set_input_files(selector, {"name": name, "mimeType": "application/octet-stream", "buffer": data})
