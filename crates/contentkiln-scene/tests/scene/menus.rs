use contentkiln::math::Vector2;
use contentkiln_scene::{Menu, MenuEvent, MenuInput, MenuPage};

use crate::ms;

const NOTHING: MenuInput =
    MenuInput { up: false, down: false, left: false, right: false, confirm: false, back: false, stick: Vector2::ZERO };
const UP: MenuInput = MenuInput { up: true, ..NOTHING };
const DOWN: MenuInput = MenuInput { down: true, ..NOTHING };
const LEFT: MenuInput = MenuInput { left: true, ..NOTHING };
const CONFIRM: MenuInput = MenuInput { confirm: true, ..NOTHING };
const BACK: MenuInput = MenuInput { back: true, ..NOTHING };

fn menu() -> Menu<&'static str> {
    let sound = MenuPage::new("Sound").setting("Volume", "volume").back("Done");
    let options = MenuPage::new("Options").button("Reset", "reset").page(sound);
    Menu::new(MenuPage::new("Main").button("Continue", "continue").button("New", "new").page(options))
}

fn tap(menu: &mut Menu<&'static str>, input: MenuInput) -> Option<MenuEvent<&'static str>> {
    assert_eq!(menu.update(NOTHING, ms(16)), None);
    menu.update(input, ms(16))
}

#[test]
fn pages_nest_and_each_keeps_its_focus() {
    let mut menu = menu();
    let events = [UP, CONFIRM, DOWN, CONFIRM, LEFT, CONFIRM, DOWN, CONFIRM].map(|input| tap(&mut menu, input).unwrap());
    use MenuEvent::*;
    assert_eq!(events, [Moved, Opened, Moved, Opened, Adjusted("volume", -1), Chosen("volume"), Moved, Returned]);
    assert_eq!((&*menu.page().title, menu.page().focus(), menu.depth()), ("Options", Some(1), 1));
    assert_eq!([LEFT, BACK, BACK].map(|input| tap(&mut menu, input)), [None, Some(Returned), Some(Cancelled)]);
    assert_eq!(menu.page().focus(), Some(2));
}

#[test]
fn directions_repeat_and_confirm_does_not() {
    let mut menu = menu();
    assert_eq!([CONFIRM, CONFIRM].map(|input| menu.update(input, ms(500))), [None, None]);
    let focus = [200; 5].map(|time| {
        menu.update(DOWN, ms(time));
        menu.page().focus().unwrap()
    });
    assert_eq!(focus, [1, 1, 2, 1, 0]);
    assert_eq!([CONFIRM; 2].map(|input| menu.update(input, ms(500))), [Some(MenuEvent::Chosen("continue")), None]);
}

#[test]
fn a_slanted_stick_goes_one_way() {
    let mut menu = Menu::new(MenuPage::new("").setting("Music", "music").setting("Effects", "effects"));
    let pushed = |x, y| MenuInput { stick: Vector2::new(x, y), ..NOTHING };
    assert_eq!(tap(&mut menu, pushed(0.8, -0.5)), Some(MenuEvent::Adjusted("music", 1)));
    assert_eq!(tap(&mut menu, pushed(0.5, -0.8)), Some(MenuEvent::Moved));
    assert_eq!(tap(&mut menu, pushed(f32::NAN, f32::NAN)), None);
}

#[test]
fn a_disabled_item_never_has_the_focus() {
    let mut menu = menu();
    menu.item_mut(&"continue").unwrap().is_enabled = false;
    menu.set_focus(0);
    menu.set_focus(3);
    assert_eq!(tap(&mut menu, CONFIRM), Some(MenuEvent::Chosen("new")));
    tap(&mut menu, UP);
    assert_eq!(menu.page().focus(), Some(2));
    assert_eq!(menu.item_mut(&"volume").unwrap().label, "Volume");

    let mut empty = Menu::new(MenuPage::new("Saves"));
    assert_eq!([DOWN, CONFIRM, BACK].map(|input| tap(&mut empty, input)), [None, None, Some(MenuEvent::Cancelled)]);
}
