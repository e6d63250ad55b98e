//! Where the player is in a menu. The game draws it, and says what its items do.

use std::mem;
use std::time::Duration;

use contentkiln::math::Vector2;

use crate::{ButtonRepeat, StickThrottle};

/// The buttons that are down in one frame, from whichever devices the game has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MenuInput {
    /// To the item before.
    pub up: bool,
    /// To the item after.
    pub down: bool,
    /// Lowers a setting.
    pub left: bool,
    /// Raises a setting.
    pub right: bool,
    /// Chooses the item.
    pub confirm: bool,
    /// Leaves the page.
    pub back: bool,
    /// A stick, from -1 to 1 with Y up. It does what the four directions do.
    pub stick: Vector2,
}

/// What the player did. `A` is the game's name for an item, usually an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuEvent<A> {
    /// Moved the focus.
    Moved,
    /// Chose an item.
    Chosen(A),
    /// Changed a setting by this many steps, which are negative to the left.
    Adjusted(A, i32),
    /// Went into a page.
    Opened,
    /// Came back from a page.
    Returned,
    /// Went back from the first page. The menu stays as it is.
    Cancelled,
}

/// A title and a list of items.
#[derive(Clone, Debug)]
pub struct MenuPage<A> {
    /// Also the label of the item that opens it.
    pub title: String,
    items: Vec<MenuItem<A>>,
    focus: usize,
}

/// One line of a [`MenuPage`].
#[derive(Clone, Debug)]
pub struct MenuItem<A> {
    /// What to show.
    pub label: String,
    /// The focus passes over an item that is not.
    pub is_enabled: bool,
    role: Role<A>,
}

#[derive(Clone, Debug)]
enum Role<A> {
    Button(A),
    Setting(A),
    Page(MenuPage<A>),
    Back,
}

impl<A> MenuItem<A> {
    /// The game's name for a button or a setting.
    pub fn action(&self) -> Option<&A> {
        match &self.role {
            Role::Button(action) | Role::Setting(action) => Some(action),
            Role::Page(_) | Role::Back => None,
        }
    }
}

impl<A> MenuPage<A> {
    /// A page with no items.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), items: Vec::new(), focus: 0 }
    }

    /// Adds an item that can be [chosen](MenuEvent::Chosen).
    #[must_use]
    pub fn button(self, label: impl Into<String>, action: A) -> Self {
        self.with(label.into(), Role::Button(action))
    }

    /// Adds an item that can also be [adjusted](MenuEvent::Adjusted), such as a volume.
    #[must_use]
    pub fn setting(self, label: impl Into<String>, action: A) -> Self {
        self.with(label.into(), Role::Setting(action))
    }

    /// Adds an item that opens `page`.
    #[must_use]
    pub fn page(self, page: Self) -> Self {
        self.with(page.title.clone(), Role::Page(page))
    }

    /// Adds an item that does what the back button does.
    #[must_use]
    pub fn back(self, label: impl Into<String>) -> Self {
        self.with(label.into(), Role::Back)
    }

    fn with(mut self, label: String, role: Role<A>) -> Self {
        self.items.push(MenuItem { label, is_enabled: true, role });
        self
    }

    /// Its items, from the top.
    pub fn items(&self) -> &[MenuItem<A>] {
        &self.items
    }

    /// The position of the item that has the focus. `None` if none is enabled.
    pub fn focus(&self) -> Option<usize> {
        self.enabled_from_focus().next()
    }

    /// The positions of the enabled items, once round.
    fn enabled_from_focus(&self) -> impl Iterator<Item = usize> {
        (self.focus..self.items.len()).chain(0..self.focus).filter(|&position| self.items[position].is_enabled)
    }

    /// Whether the focus is now on another item.
    fn move_focus(&mut self, steps: i32) -> bool {
        let enabled: Vec<_> = self.enabled_from_focus().collect();
        let Some(steps) = steps.checked_rem_euclid(enabled.len() as i32) else { return false };
        self.focus = enabled[steps as usize];
        steps != 0
    }

    fn find(&mut self, action: &A) -> Option<&mut MenuItem<A>>
    where
        A: PartialEq,
    {
        self.items.iter_mut().find_map(|item| {
            if item.action() == Some(action) {
                return Some(item);
            }
            let Role::Page(page) = &mut item.role else { return None };
            page.find(action)
        })
    }
}

/// Nested pages, with a focus that repeats, wraps round and is kept for each page.
///
/// ```
/// use std::time::Duration;
/// use contentkiln_scene::{Menu, MenuEvent, MenuInput, MenuPage};
///
/// let mut menu = Menu::new(MenuPage::new("Paused").button("Resume", 1).button("Quit", 2));
/// let frame = Duration::from_millis(16);
/// assert_eq!(menu.update(MenuInput { down: true, ..Default::default() }, frame), Some(MenuEvent::Moved));
/// assert_eq!(menu.update(MenuInput { confirm: true, ..Default::default() }, frame), Some(MenuEvent::Chosen(2)));
/// ```
#[derive(Clone, Debug)]
pub struct Menu<A> {
    first: MenuPage<A>,
    /// For each page on the way to the open one, the position of the item that leads on.
    path: Vec<usize>,
    vertical: Axis,
    horizontal: Axis,
    /// Whether confirm and back were down in the frame before.
    were_down: (bool, bool),
}

/// Two buttons and one axis of a stick.
#[derive(Clone, Debug, Default)]
struct Axis {
    less: ButtonRepeat,
    more: ButtonRepeat,
    stick: StickThrottle,
}

impl Axis {
    fn steps(&mut self, less: bool, more: bool, deflection: f32, elapsed: Duration) -> i32 {
        let (less, more) = (self.less.update(less, elapsed), self.more.update(more, elapsed));
        self.stick.update(deflection, elapsed).saturating_add_unsigned(more).saturating_sub_unsigned(less)
    }
}

impl<A: Clone> Menu<A> {
    /// Opens at `first`. The press of confirm or back that brought the menu up does not count in it.
    pub fn new(first: MenuPage<A>) -> Self {
        Self {
            first,
            path: Vec::new(),
            vertical: Axis::default(),
            horizontal: Axis::default(),
            were_down: (true, true),
        }
    }

    /// Sets how held buttons and the stick repeat.
    #[must_use]
    pub fn with_repeat(self, button: ButtonRepeat, stick: StickThrottle) -> Self {
        let axis = Axis { less: button.clone(), more: button, stick };
        Self { vertical: axis.clone(), horizontal: axis, ..self }
    }

    /// Takes one frame's input. Back counts before confirm, and both before a direction.
    pub fn update(&mut self, input: MenuInput, elapsed: Duration) -> Option<MenuEvent<A>> {
        // A stick is never quite straight, so only the way in which it is pushed further counts.
        let Vector2 { x, y } = input.stick;
        let (x, y) = if x.abs() > y.abs() { (x, 0.0) } else { (0.0, y) };
        let down = self.vertical.steps(input.up, input.down, -y, elapsed);
        let right = self.horizontal.steps(input.left, input.right, x, elapsed);
        let (was_confirming, was_leaving) = mem::replace(&mut self.were_down, (input.confirm, input.back));

        if input.back && !was_leaving {
            return Some(self.leave());
        }
        let focus = self.page().focus()?;
        let is_confirmed = input.confirm && !was_confirming;
        match &self.page().items[focus].role {
            Role::Button(action) | Role::Setting(action) if is_confirmed => Some(MenuEvent::Chosen(action.clone())),
            Role::Page(_) if is_confirmed => {
                self.path.push(focus);
                Some(MenuEvent::Opened)
            }
            Role::Back if is_confirmed => Some(self.leave()),
            _ if down != 0 => self.page_mut().move_focus(down).then_some(MenuEvent::Moved),
            Role::Setting(action) if right != 0 => Some(MenuEvent::Adjusted(action.clone(), right)),
            _ => None,
        }
    }

    fn leave(&mut self) -> MenuEvent<A> {
        if self.path.pop().is_some() { MenuEvent::Returned } else { MenuEvent::Cancelled }
    }

    /// The page that is open.
    pub fn page(&self) -> &MenuPage<A> {
        self.path.iter().fold(&self.first, |page, &position| match &page.items[position].role {
            Role::Page(inner) => inner,
            _ => unreachable!("only pages are opened"),
        })
    }

    fn page_mut(&mut self) -> &mut MenuPage<A> {
        self.path.iter().fold(&mut self.first, |page, &position| match &mut page.items[position].role {
            Role::Page(inner) => inner,
            _ => unreachable!("only pages are opened"),
        })
    }

    /// How many pages lie behind the open one.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// Gives the focus to an item of the open page, as for a pointer. Nothing changes unless it is there and enabled.
    pub fn set_focus(&mut self, position: usize) {
        let page = self.page_mut();
        if page.items.get(position).is_some_and(|item| item.is_enabled) {
            page.focus = position;
        }
    }

    /// The first item of any page that has `action`, to relabel or disable.
    pub fn item_mut(&mut self, action: &A) -> Option<&mut MenuItem<A>>
    where
        A: PartialEq,
    {
        self.first.find(action)
    }
}
