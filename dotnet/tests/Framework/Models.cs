// Only declarations, so that the player of clips compiles. dotnet/tests/AnimatedGame runs it in a real framework.

namespace Microsoft.Xna.Framework
{
    public record struct Vector3(float X, float Y, float Z)
    {
        public static Vector3 Lerp(Vector3 from, Vector3 to, float amount) => throw new NotSupportedException();
    }

    public record struct Vector4(float X, float Y, float Z, float W)
    {
        public static Vector4 operator *(Vector4 vector, float factor) => throw new NotSupportedException();

        public static Vector4 Lerp(Vector4 from, Vector4 to, float amount) => throw new NotSupportedException();

        public static Vector4 Hermite(Vector4 from, Vector4 leaving, Vector4 to, Vector4 arriving, float amount) => throw new NotSupportedException();

        public readonly float Length() => throw new NotSupportedException();
    }

    public record struct Quaternion(float X, float Y, float Z, float W)
    {
        public static Quaternion Identity => new(0, 0, 0, 1);

        public static Quaternion Slerp(Quaternion from, Quaternion to, float amount) => throw new NotSupportedException();
    }

    public record struct Matrix(Vector3 Translation)
    {
        public static Matrix operator *(Matrix first, Matrix second) => throw new NotSupportedException();

        public static Matrix CreateScale(Vector3 scale) => throw new NotSupportedException();

        public static Matrix CreateFromQuaternion(Quaternion rotation) => throw new NotSupportedException();
    }
}

namespace Microsoft.Xna.Framework.Graphics
{
    public abstract record Model(List<ModelMesh> Meshes);

    public abstract record ModelMesh(List<Effect> Effects)
    {
        public abstract void Draw();
    }

    public abstract class SkinnedEffect : Effect
    {
        public const int MaxBones = 72;

        public Matrix World { get; set; }

        public Matrix View { get; set; }

        public Matrix Projection { get; set; }

        public Texture2D? Texture { get; set; }

        public abstract void SetBoneTransforms(Matrix[] bones);

        public abstract void EnableDefaultLighting();
    }
}
