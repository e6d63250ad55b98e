//! Arrays, lists, sets and dictionaries. The object decides what a method means, not the interface.

use contentkiln::schema::Primitive;

use super::enumerate::CURRENT;
use super::{Answer, DONE};
use crate::library::{self, COLLECTION};
use crate::machine::heap::weight;
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::metadata::Callee;
use crate::types::Type;

impl Machine<'_> {
    pub(super) fn collection(&mut self, callee: &Callee, arguments: &[Slot]) -> Answer {
        let (path, name) = (callee.owner.library_path(), callee.name.as_str());
        Ok(Some(match (path, name, arguments) {
            ("System.Array", "Empty", []) if let [item] = &callee.type_arguments[..] => {
                self.new_array(&item.clone().array(1), &[Slot::Int(0)])?
            }
            ("System.Runtime.CompilerServices.RuntimeHelpers", "InitializeArray", [array, data]) => {
                self.copy_data(array, data).map(|()| DONE)?
            }
            // A collection expression such as `[1, 2]` fills its list through a span, which here is the list.
            ("System.Runtime.InteropServices.CollectionsMarshal", "AsSpan", [list]) => list.clone(),
            ("System.Runtime.InteropServices.CollectionsMarshal", "SetCount", [list, count]) => {
                let blank = self.new_array(&self.item_type(list)?.array(1), std::slice::from_ref(count))?;
                let blank = self.items(&blank)?.to_vec();
                let items = self.items_mut(list)?;
                items.truncate(blank.len());
                items.extend_from_slice(&blank[items.len()..]);
                DONE
            }
            ("System.StringComparer", "get_Ordinal" | "get_OrdinalIgnoreCase", []) => name.into(),
            ("System.Span`1", "get_Item", [list, index]) => self.item_address(list, index)?,
            ("System.Collections.Generic.KeyValuePair`2", ..) => return self.pair(name, arguments),
            (_, _, [this, rest @ ..]) if matches!(callee.owner, Type::Array(..)) => return self.grid(name, this, rest),
            (_, _, [this, rest @ ..]) if is_collection_type(path) => return self.on_collection(callee, this, rest),
            _ => return Ok(None),
        }))
    }

    fn pair(&mut self, name: &str, arguments: &[Slot]) -> Answer {
        Ok(Some(match (name, arguments) {
            (".ctor", [_, _]) => Slot::Struct(arguments.into()),
            ("get_Key", [pair]) => pair.part(0)?.clone(),
            ("get_Value", [pair]) => pair.part(1)?.clone(),
            ("Deconstruct", [pair, key, value]) => {
                self.store(key, pair.part(0)?.clone())?;
                self.store(value, pair.part(1)?.clone()).map(|()| DONE)?
            }
            _ => return Ok(None),
        }))
    }

    fn on_collection(&mut self, callee: &Callee, this: &Slot, rest: &[Slot]) -> Answer {
        let (name, role) = (callee.name.as_str(), self.object(this)?.role);
        let is_static_helper = !callee.signature.has_this;
        Ok(Some(match (role, name, rest) {
            (Role::Array, "Fill", [value]) => {
                self.spend(self.items(this)?.len() * weight(value))?;
                self.items_mut(this)?.fill(value.clone());
                DONE
            }
            (Role::Plain | Role::Boxed | Role::Delegate, ..) => return Ok(None),
            _ if is_static_helper => return Ok(None),
            (Role::Enumerator, "Dispose", []) => DONE,
            (Role::Enumerator, "MoveNext", []) => {
                let next = self.advance(this)?;
                let has_next = next.is_some();
                self.set_field(this, CURRENT, next.unwrap_or(Slot::Null))?;
                has_next.into()
            }
            // The old interfaces want boxes, which the items are not in.
            (_, "get_Current" | "get_Item" | "set_Item" | "Add" | "Contains", _)
                if callee.owner.arguments().is_empty() =>
            {
                return Ok(None);
            }
            (Role::Enumerator, "get_Current", []) => self.field(this, CURRENT)?,
            (_, "GetEnumerator", []) => self.enumerator(this)?,
            (Role::Query, "get_Count", []) => Slot::count(self.sequence(this)?.len()),
            (Role::Query | Role::Enumerator, ..) => return Ok(None),
            (_, "get_Count" | "get_Length", []) => Slot::count(self.items(this)?.len()),
            (_, ".ctor", [] | [Slot::Int(_)]) => DONE,
            (Role::Set | Role::Map, ".ctor", [Slot::Text(comparer)] | [Slot::Int(_), Slot::Text(comparer)])
                if comparer.starts_with("get_Ordinal") =>
            {
                self.heap[this.object()?].ignores_case = comparer.ends_with("IgnoreCase");
                DONE
            }
            _ if callee.owner.library_path() == COLLECTION && name != "get_Item" => {
                return self.on_hooked_collection(name, this, rest);
            }
            (_, ".ctor" | "AddRange", [source]) => {
                if self.object(source)?.role == Role::Query {
                    // Its lambdas may look at what has been added.
                    let enumerator = self.enumerator(source)?;
                    while let Some(item) = self.advance(&enumerator)? {
                        self.append(this, item)?;
                    }
                } else {
                    self.sequence(source)?.into_iter().try_for_each(|item| self.append(this, item).map(drop))?;
                }
                DONE
            }
            (Role::List | Role::Set | Role::Map, "Clear", []) => {
                self.items_mut(this)?.clear();
                self.heap[this.object()?].lookup = None;
                DONE
            }
            (Role::List | Role::Set, "Add", [item]) => self.append(this, item.clone())?.into(),
            (Role::Set, "Contains", [key]) | (Role::Map, "ContainsKey", [key]) => {
                self.position_of_key(this, key)?.is_some().into()
            }
            (Role::Map, ..) => return self.on_dictionary(name, this, rest),
            (Role::List | Role::Array, ..) => return self.on_list(name, this, rest),
            _ => return Ok(None),
        }))
    }

    /// A `Collection<T>` adds through a method that the game's subclass may override.
    fn on_hooked_collection(&mut self, name: &str, this: &Slot, rest: &[Slot]) -> Answer {
        match (name, rest) {
            ("Add", [item]) => self.add_to_collection(this, item.clone()).map(|()| Some(DONE)),
            ("InsertItem", [_, _]) => self.on_list("Insert", this, rest),
            _ => Ok(None),
        }
    }

    /// `ICollection<T>.Add`, as the object's class has it.
    pub(crate) fn add_to_collection(&mut self, collection: &Slot, item: Slot) -> Run<()> {
        let object = self.object(collection)?;
        let (name, arguments) = match object.role {
            Role::Plain => ("Add", vec![collection.clone(), item.clone()]),
            _ => ("InsertItem", vec![collection.clone(), Slot::count(object.items.len()), item.clone()]),
        };
        let own = self.find_method(&object.ty, |method| {
            let is_named = method.name.rsplit('.').next() == Some(name);
            method.is_virtual && is_named && method.signature.argument_count() == arguments.len()
        })?;
        match own {
            Some(target) => self.run(&target, &[], arguments).map(drop),
            None => self.append(collection, item).map(drop),
        }
    }

    /// Adds an item, or a pair to a dictionary, and says whether it was new.
    pub(crate) fn append(&mut self, collection: &Slot, item: Slot) -> Run<bool> {
        let role = self.object(collection)?.role;
        match role {
            Role::Set if self.position_of_key(collection, &item)?.is_some() => return Ok(false),
            Role::Map if self.position_of_key(collection, item.part(0)?)?.is_some() => {
                return Err(Stop::Thrown("System.ArgumentException: the dictionary already has this key".to_owned()));
            }
            _ => self.spend(weight(&item))?,
        }
        self.items_mut(collection)?.push(item);
        Ok(true)
    }

    fn on_list(&mut self, name: &str, this: &Slot, rest: &[Slot]) -> Answer {
        if !["get_Item", "set_Item", "GetLength"].contains(&name) {
            self.spend(self.items(this)?.len() / 8)?;
        }
        Ok(Some(match (name, rest) {
            ("get_Item", [index]) => self.load(&self.item_address(this, index)?)?,
            ("set_Item", [index, item]) => self.store(&self.item_address(this, index)?, item.clone()).map(|()| DONE)?,
            ("GetLength", [axis]) => self.field(this, axis.int()? as usize)?,
            ("GetLowerBound", [_]) => Slot::Int(0),
            ("GetUpperBound", [axis]) => Slot::Int(self.field(this, axis.int()? as usize)?.int()? - 1),
            ("Insert", [index, item]) => {
                let items = self.items_mut(this)?;
                let index = usize::try_from(index.int()?).ok().filter(|&index| index <= items.len());
                items.insert(index.ok_or_else(|| Stop::thrown("ArgumentOutOfRange"))?, item.clone());
                DONE
            }
            ("RemoveAt", [index]) => {
                self.item_address(this, index)?;
                self.items_mut(this)?.remove(index.int()? as usize)
            }
            ("Contains", [item]) => self.position_of_item(this, item)?.is_some().into(),
            ("IndexOf", [item]) => self.position_of_item(this, item)?.map_or(Slot::Int(-1), Slot::count),
            ("Remove", [item]) => match self.position_of_item(this, item)? {
                Some(position) => self.on_list("RemoveAt", this, &[Slot::count(position)])?.is_some().into(),
                None => false.into(),
            },
            ("ToArray", []) => self.collect(self.item_type(this)?.array(1), self.items(this)?.to_vec())?,
            ("Clone", []) => {
                let array = self.object(this)?;
                self.add(array.ty.clone(), Role::Array, array.fields.clone(), self.items(this)?.to_vec())?
            }
            ("ForEach", [action]) => {
                self.sequence(this)?.into_iter().try_for_each(|item| self.invoke(action, &[item]).map(drop))?;
                DONE
            }
            ("Exists", [test]) => self.first_match(this, Some(test), true)?.is_some().into(),
            ("Find", [test]) => match self.first_match(this, Some(test), true)? {
                Some(found) => found,
                None => self.zero(&self.item_type(this)?)?,
            },
            ("Reverse", []) => self.items_mut(this).map(|items| items.reverse()).map(|()| DONE)?,
            ("Sort", []) => {
                let (ty, items) = (self.item_type(this)?, self.items(this)?.to_vec());
                let sorted = self.sorted(&ty, items.clone(), items, false)?;
                *self.items_mut(this)? = sorted;
                DONE
            }
            _ => return Ok(None),
        }))
    }

    /// A new list or array of these items.
    pub(crate) fn collect(&mut self, ty: Type, items: Vec<Slot>) -> Run<Slot> {
        match ty {
            Type::Array(..) => self.add(ty, Role::Array, vec![Slot::count(items.len())], items),
            _ => self.add(ty, Role::List, Vec::new(), items),
        }
    }

    fn position_of_item(&mut self, list: &Slot, wanted: &Slot) -> Run<Option<usize>> {
        let ty = self.item_type(list)?;
        for (position, item) in self.sequence(list)?.iter().enumerate() {
            if self.equal(&ty, item, wanted)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn on_dictionary(&mut self, name: &str, this: &Slot, rest: &[Slot]) -> Answer {
        let value_address = |machine: &mut Self, key| match machine.position_of_key(this, key)? {
            Some(position) => machine.field_address(&machine.item_address(this, &Slot::count(position))?, 1).map(Some),
            None => Ok(None),
        };
        Ok(Some(match (name, rest) {
            ("get_Keys" | "get_Values", []) => self.query(name, std::slice::from_ref(this))?,
            ("get_Item", [key]) => {
                let address = value_address(self, key)?;
                self.load(&address.ok_or_else(|| Stop::thrown("Collections.Generic.KeyNotFound"))?)?
            }
            ("set_Item", [key, value]) if let Some(address) = value_address(self, key)? => {
                self.store(&address, value.clone()).map(|()| DONE)?
            }
            ("TryAdd", [key, _]) if value_address(self, key)?.is_some() => false.into(),
            ("Add" | "TryAdd" | "set_Item", [_, _]) => self.append(this, Slot::Struct(rest.into()))?.into(),
            ("TryGetValue", [key, out]) => {
                let address = value_address(self, key)?;
                let root = self.assemblies.lineage(&self.object(this)?.ty)?.pop();
                let value = match (&address, root.as_ref().map(Type::arguments)) {
                    (Some(address), _) => self.load(address)?,
                    (None, Some([_, ty])) => self.zero(ty)?,
                    _ => return Ok(None),
                };
                self.store(out, value).map(|()| address.is_some().into())?
            }
            _ => return Ok(None),
        }))
    }

    /// The methods of an array of several dimensions.
    fn grid(&mut self, name: &str, this: &Slot, rest: &[Slot]) -> Answer {
        let mut position = 0_i64;
        for (length, index) in self.object(this)?.fields.iter().zip(rest) {
            if !(0..length.int()?).contains(&index.int()?) {
                return Err(Stop::thrown("IndexOutOfRange"));
            }
            position = position.saturating_mul(length.long()?).saturating_add(index.long()?);
        }
        let address = self.item_address(this, &Slot::Long(position))?;
        Ok(Some(match (name, rest.last()) {
            ("Set", Some(value)) => self.store(&address, value.clone()).map(|()| DONE)?,
            ("Get", _) => self.load(&address)?,
            _ => address,
        }))
    }

    fn copy_data(&mut self, array: &Slot, data: &Slot) -> Run<()> {
        let &Slot::Data { assembly, address } = data else { return Err(data.unexpected()) };
        let item = self.item_type(array)?;
        let underlying = self.assemblies.class(&item)?.and_then(|enumeration| enumeration.fields.first());
        // What is neither a primitive nor the game's is one of the libraries' enums.
        let primitive = library::primitive(underlying.map_or(&item, |field| &field.ty).library_path());
        let primitive = primitive.unwrap_or(Primitive::Int32);
        let (size, is_signed) = match primitive {
            Primitive::Boolean => (1, false),
            Primitive::Char => (2, false),
            Primitive::Single => (4, false),
            _ => primitive.integer_layout().unwrap_or((8, false)),
        };
        let bytes = self.assemblies.reader(assembly).data(address, self.items(array)?.len() * size)?;
        for (item, bytes) in self.items_mut(array)?.iter_mut().zip(bytes.chunks(size)) {
            let bits = library::little_endian(bytes, is_signed);
            *item = match primitive {
                Primitive::Single => Slot::Single(f32::from_bits(bits as u32)),
                Primitive::Double => Slot::Double(f64::from_bits(bits as u64)),
                _ if size == 8 => Slot::Long(bits),
                _ => Slot::Int(bits as i32),
            };
        }
        Ok(())
    }
}

fn is_collection_type(path: &str) -> bool {
    path.starts_with("System.Collections.") || ["System.Array", "System.IDisposable"].contains(&path)
}
