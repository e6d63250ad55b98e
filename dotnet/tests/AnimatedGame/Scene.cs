// Loads the arm of tests/cases/animation in each format, checks its poses and the player, and draws it.

using System.Runtime.CompilerServices;
using ContentKiln.Skeletal;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

namespace AnimatedGame;

internal sealed class Scene : Game
{
    private const int Side = 200;

    private Scene()
    {
        _ = new GraphicsDeviceManager(this) { GraphicsProfile = GraphicsProfile.HiDef };
        Content.RootDirectory = Path.GetFullPath("built");
    }

    private static void Main()
    {
        using var game = new Scene();
        game.RunOneFrame();
    }

    protected override void LoadContent()
    {
        AnimationReaders.Register();
        foreach (string format in new[] { "gltf", "fbx", "x", "dae" })
        {
            var player = new AnimationPlayer(Content.Load<AnimatedModel>(format));
            player.Play("bend");
            player.Update(1.3f);
            Check(Hand(player).IsNear(Bent(0.3f), 1e-3f));
        }
        CheckPlayer(Content.Load<AnimatedModel>("gltf"));
        CheckPicture(Content.Load<AnimatedModel>("gltf"));
        Console.WriteLine("The arm moves as it should.");
    }

    private static void CheckPlayer(AnimatedModel arm)
    {
        var player = new AnimationPlayer(arm);
        player.Play("bend", loop: false);
        player.Update(5);
        // A game may name its clip in every frame.
        player.Play("bend", loop: false);
        player.Update(0.1f);
        Check(player.IsFinished && Hand(player).IsNear(Bent(1), 1e-5f));

        player.Play((AnimationClip?)null, fadeSeconds: 2);
        player.Update(0.5f);
        Check(Hand(player).IsNear(Bent(0.75f), 1e-5f));

        player.Play("throw");
        player.Update(0.5f);
        Check(player.Pose[1].Translation.IsNear(new Vector3(0.625f, 0.75f, 0), 1e-5f));

        player.Play("hide");
        player.Update(0.9f);
        Check(player.Pose[3].Scale == Vector3.Zero);
    }

    /// <summary>From the front, the red hand is above the green arm until the elbow bends. Then it covers the arm, and faces away from the light.</summary>
    private void CheckPicture(AnimatedModel arm)
    {
        arm.EnableDefaultLighting();
        var player = new AnimationPlayer(arm);
        player.Play("bend");
        Check(ColorAt(player, 0.2f, 2.3f) is { R: > 60, G: < 20 } && ColorAt(player, 0.3f, 1.2f) is { R: < 20, G: > 60 });
        player.Update(0.5f);
        Check(ColorAt(player, 0.2f, 2.3f) == Color.Black && ColorAt(player, 0.2f, 1.3f) is { R: > 0, G: 0 });
    }

    private Color ColorAt(AnimationPlayer player, float x, float y)
    {
        using var target = new RenderTarget2D(GraphicsDevice, Side, Side, false, SurfaceFormat.Color, DepthFormat.Depth24);
        GraphicsDevice.SetRenderTarget(target);
        GraphicsDevice.Clear(Color.Black);
        player.Draw(Matrix.Identity, Matrix.CreateTranslation(-x, -y, -9), Matrix.CreateOrthographic(4, 4, 1, 20));
        GraphicsDevice.SetRenderTarget(null);
        var pixels = new Color[Side * Side];
        target.GetData(pixels);
        return pixels[(Side * Side / 2) + (Side / 2)];
    }

    /// <summary>Where the skin puts the corner of the hand that is at the origin of its mesh.</summary>
    private static Vector3 Hand(AnimationPlayer player)
    {
        Joint joint = player.Model.Skins[0].Joints[0];
        return (joint.InverseBind * player.GetAbsoluteTransform((int)joint.Bone)).Translation;
    }

    private static Vector3 Bent(float time)
    {
        (float sin, float cos) = MathF.SinCos(time * MathHelper.PiOver2);
        return new Vector3(0, 1 + cos - sin, (2 * time) + sin + cos);
    }

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidDataException(claim);
        }
    }
}

internal static class Vectors
{
    public static bool IsNear(this Vector3 one, Vector3 other, float within) => Vector3.Distance(one, other) <= within;
}
