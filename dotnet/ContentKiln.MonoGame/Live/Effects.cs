#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>Gives an effect new code. Games keep its parameters, techniques and passes in fields, so those objects stay too.</summary>
    internal static class Effects
    {
        /// <summary>Changes a loaded effect and its clones, such as a model's materials, and says what stays old.</summary>
        public static string? ReloadWithClones(Effect held, Effect before, Effect after, object[] otherAssets)
        {
            Action change = Plan(held, before, after);
            Shaders.Compile(after);
            // Two files may have the same code, and only one has been edited.
            IEnumerable<Effect> others = Shaders.Effects(held.GraphicsDevice).Except(otherAssets.OfType<Effect>()).Except(new[] { held, before, after });
            object? code = Shaders.Of(held);
            if (code == null)
            {
                bool mayHaveClones = others.Any(other => Names(other).SequenceEqual(Names(before)));
                change();
                return mayHaveClones ? "its clones keep the old code, since FNA does not tell what an effect is a clone of" : null;
            }
            foreach (Effect clone in others.Where(other => Shaders.Of(other) == code).ToArray())
            {
                using Effect donor = after.Clone();
                Plan(clone, before, donor)();
            }
            change();
            return null;
        }

        /// <summary>Gives the change, or throws if the game's code would fail with it.</summary>
        public static Action Plan(Effect held, Effect before, Effect after)
        {
            Internals.Require(Need.Effects);
            if (held.IsDisposed)
            {
                throw new ObjectDisposedException(held.Name);
            }
            foreach (EffectTechnique technique in held.Techniques)
            {
                if (!(Successor(technique, held, after)?.Passes.Count >= technique.Passes.Count))
                {
                    throw new NotSupportedException($"the game may use the technique {technique.Name}, which is gone or has lost a pass; restart the game");
                }
            }
            foreach (EffectParameter parameter in held.Parameters)
            {
                if (after.Parameters[parameter.Name] is EffectParameter other && !Parameters.HaveSameType(parameter, other))
                {
                    throw new NotSupportedException($"the game may set the parameter {parameter.Name}, which has another type now; restart the game");
                }
            }
            return () => Swap(held, before, after);
        }

        private static void Swap(Effect held, Effect before, Effect after)
        {
            EffectTechnique current = held.CurrentTechnique;
            foreach (EffectTechnique old in held.Techniques)
            {
                EffectTechnique technique = Successor(old, held, after)!;
                for (int pass = 0; pass < old.Passes.Count; pass++)
                {
                    Substitute(technique.Passes, technique.Passes[pass], old.Passes[pass]);
                }
                Substitute(after.Techniques, technique, old);
            }
            List<EffectParameter> dropped = Parameters.Carry(held, before, after);
            Fields.Swap(held, after, field => field.DeclaringType == typeof(Effect));
            Parameters.Keep(held, dropped);
            foreach (object part in held.Techniques.SelectMany(technique => technique.Passes).Concat<object>(held.Parameters))
            {
                FieldInfo? owner = Array.Find(Fields.Of(part), field => field.FieldType == typeof(Effect));
                owner?.SetValue(part, held);
            }
            held.CurrentTechnique = current;
        }

        /// <summary>Puts an object that the game may hold in the place of a new one in its collection, with the new one's state.</summary>
        public static void Substitute(object collection, object fresh, object old)
        {
            Fields.Swap(old, fresh, field => true);
            // FNA has a field for a technique's only pass.
            foreach (FieldInfo field in Fields.Of(collection))
            {
                if (field.GetValue(collection) == fresh)
                {
                    field.SetValue(collection, old);
                }
                else if (field.GetValue(collection) is IList items)
                {
                    items[items.IndexOf(fresh)] = old;
                }
            }
        }

        /// <summary>Techniques with one name, or with none, are told apart by their order.</summary>
        private static EffectTechnique? Successor(EffectTechnique technique, Effect held, Effect after)
        {
            bool IsNamesake(EffectTechnique other) => other.Name == technique.Name;
            return after.Techniques.Where(IsNamesake).ElementAtOrDefault(held.Techniques.TakeWhile(other => other != technique).Count(IsNamesake));
        }

        private static IEnumerable<string> Names(Effect effect) =>
            effect.Parameters.Select(parameter => parameter.Name).Concat(effect.Techniques.Select(technique => technique.Name));
    }
}
