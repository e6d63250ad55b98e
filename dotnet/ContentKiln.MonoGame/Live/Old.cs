#nullable enable

namespace ContentKiln.Live
{
    using System.Collections;
    using System.Linq;
    using System.Reflection;

    /// <summary>
    /// A value of the file before the edit, from two reads. What differs between them, such as a serial number, is not the file's.
    /// </summary>
    internal readonly struct Old
    {
        public Old(object? value, object? twin) => (Value, Twin) = (value, twin);

        public object? Value { get; }

        public object? Twin { get; }

        public Old Field(FieldInfo field) => new Old(field.GetValue(Value), field.GetValue(Twin));

        public Old Entry(object key) => new Old(((IDictionary)Value!)[key], ((IDictionary)Twin!)[key]);

        public Old[] Items() => Shapes.Items(Value!).Zip(Shapes.Items(Twin!), (value, twin) => new Old(value, twin)).ToArray();
    }
}
