"""Finds a page as a user does, through the menu that holds it."""

import re

from annotator.templatetags.navigation import MENUS

MENU_OF = {page.title: menu for menu, pages in MENUS.items() for page in pages}


def go_to(page, title):
    navigation = page.get_by_role("navigation", name="Project")
    navigation.locator("summary", has_text=re.compile(f"^{MENU_OF[title]}")).click()
    with page.expect_navigation():
        navigation.get_by_role("link", name=title, exact=True).click()
