#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Collections.ObjectModel;
    using System.Linq;
    using System.Reflection;
    using Microsoft.Xna.Framework;
    using Microsoft.Xna.Framework.Audio;
    using Microsoft.Xna.Framework.Content;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>How a value is compared and changed.</summary>
    internal enum Shape
    {
        /// <summary>A number, a string, or something that is no part of an asset. It is never looked into.</summary>
        Atom,
        /// <summary>It has a part in the graphics or sound driver.</summary>
        Resource,
        /// <summary>One of .NET's types whose fields must agree with each other, such as a set. It is replaced as a whole.</summary>
        Sealed,
        Array,
        List,
        Dictionary,
        Object,
    }

    /// <summary>A value's shape, and the fields that count beside any items. A class of the game's may derive from a list.</summary>
    internal sealed class Shapes
    {
        private static readonly Type[] Atoms =
        {
            typeof(string), typeof(Enum), typeof(Delegate), typeof(MemberInfo), typeof(Pointer), typeof(Game), typeof(GraphicsDevice),
            typeof(ContentManager), typeof(Guid),
        };

        private static readonly Type[] Transparent =
        {
            typeof(object), typeof(ValueType), typeof(List<>), typeof(Dictionary<,>), typeof(Collection<>), typeof(ReadOnlyCollection<>),
        };

        private readonly Dictionary<Type, (Shape, FieldInfo[])> _known = new Dictionary<Type, (Shape, FieldInfo[])>();

        public static bool HoldsNumbers(Array array) => array.GetType().GetElementType()!.IsPrimitive;

        /// <summary>Whether it is an array or a plain list, in whose items no object can be.</summary>
        public static bool HoldsPlainValues(object value)
        {
            Type type = value.GetType();
            bool isList = type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>);
            return type.IsArray ? IsPlain(type.GetElementType()!) : isList && IsPlain(type.GenericTypeArguments[0]);
        }

        public static byte[] Bytes(Array numbers)
        {
            byte[] bytes = new byte[Buffer.ByteLength(numbers)];
            Buffer.BlockCopy(numbers, 0, bytes, 0, bytes.Length);
            return bytes;
        }

        /// <summary>Replaces the items of a list, or of an array of any rank.</summary>
        public static void Fill(IList list, object?[] items)
        {
            if (!(list is Array array))
            {
                list.Clear();
                Array.ForEach(items, item => list.Add(item));
                return;
            }
            int[] indices = new int[array.Rank];
            for (int position = 0; position < items.Length; position++)
            {
                for (int dimension = array.Rank - 1, rest = position; dimension >= 0; dimension--)
                {
                    rest = Math.DivRem(rest, array.GetLength(dimension), out indices[dimension]);
                }
                array.SetValue(items[position], indices);
            }
        }

        public static bool HaveSameSize(Array first, Array second) =>
            Enumerable.Range(0, first.Rank).All(dimension => first.GetLength(dimension) == second.GetLength(dimension));

        public static object?[] Items(object collection) => ((IEnumerable)collection).Cast<object?>().ToArray();

        public (Shape Shape, FieldInfo[] Fields) Of(object value)
        {
            if (!_known.TryGetValue(value.GetType(), out (Shape, FieldInfo[]) known))
            {
                Shape shape = Classify(value.GetType());
                known = (shape, Array.FindAll(Fields.Of(value), field => shape switch
                {
                    Shape.Atom => false,
                    Shape.Resource => value is SpriteFont && field.FieldType == typeof(Texture2D),
                    Shape.List => !IsDotnets(field.DeclaringType!),
                    Shape.Dictionary => !IsDotnets(field.DeclaringType!),
                    _ => true,
                }));
                _known.Add(value.GetType(), known);
            }
            return known;
        }

        /// <summary>The values of the fields that count, and then any items.</summary>
        public IEnumerable<object?> Parts(object value)
        {
            (Shape shape, FieldInfo[] fields) = Of(value);
            IEnumerable<object?> items = shape switch
            {
                Shape.Array when !HoldsNumbers((Array)value) => Items(value),
                Shape.List => Items(value),
                Shape.Dictionary => Items(((IDictionary)value).Keys).Concat(Items(((IDictionary)value).Values)),
                _ => Array.Empty<object?>(),
            };
            return fields.Select(field => field.GetValue(value)).Concat(items);
        }

        private static bool IsPlain(Type type) =>
            type.IsPrimitive || type == typeof(string) || (type.IsValueType && type.GetFields(Fields.Declared).All(field => IsPlain(field.FieldType)));

        private static Shape Classify(Type type)
        {
            Type[] lineage = Fields.Lineage(type).Select(part => part.IsGenericType ? part.GetGenericTypeDefinition() : part).ToArray();
            return type switch
            {
                _ when type.IsPrimitive || lineage.Intersect(Atoms).Any() => Shape.Atom,
                _ when lineage.Contains(typeof(GraphicsResource)) || type == typeof(SoundEffect) || type == typeof(SpriteFont) => Shape.Resource,
                _ when type.IsArray => Shape.Array,
                _ when lineage.Contains(typeof(List<>)) => Shape.List,
                _ when lineage.Contains(typeof(Dictionary<,>)) => Shape.Dictionary,
                _ when lineage.Except(Transparent).Any(IsDotnets) => Shape.Sealed,
                _ => Shape.Object,
            };
        }

        private static bool IsDotnets(Type type) => $"{type.Namespace}.".StartsWith("System.", StringComparison.Ordinal);
    }
}
