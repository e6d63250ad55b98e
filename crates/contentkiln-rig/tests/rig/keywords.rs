//! Every keyword: the typed values of a row, and the same row written from them.

use std::collections::BTreeSet;

use contentkiln::math::Vector3;
use contentkiln_rig::sections::*;
use contentkiln_rig::{Grammar, NodeRange, NodeRef, Section};

use crate::{only, text};

fn n(number: u32) -> NodeRef {
    number.into()
}

fn v(x: i16, y: i16, z: i16) -> Vector3 {
    Vector3::new(x.into(), y.into(), z.into())
}

/// Reads `lines` below `above`, and checks that writing the row there gives `lines` again.
#[track_caller]
fn round_trip<T: Section>(grammar: &Grammar, above: &str, lines: &str) -> T {
    let row = only::<T>(&grammar.parse(format!("{above}{lines}\n"))).clone();
    let mut written = grammar.parse(above);
    written.push(row.clone()).unwrap();
    assert_eq!(text(&written)[above.len()..].trim(), lines);
    row
}

macro_rules! keywords {
    ($module:ident, $grammar:expr, $above:expr, $count:literal; $($type:ident $lines:literal $(|$row:ident| $holds:expr)?;)+) => {
        #[allow(non_snake_case, reason = "each test has the name of its type")]
        mod $module {
            use super::*;

            $(#[test]
            fn $type() {
                let _row = round_trip::<super::$type>(&$grammar, $above(stringify!($type)), $lines);
                $(let $row = _row; assert!($holds, "{:?}", $row);)?
            })+

            #[test]
            fn none_is_left_out() {
                let tested = BTreeSet::from([$(<super::$type>::KEYWORD.name()),+]);
                assert_eq!(tested, $grammar.keywords().collect());
                assert_eq!(tested.len(), $count);
            }
        }
    };
}

fn above_in_vehicle(row_type: &str) -> &'static str {
    match row_type {
        "Animation" | "PropCameraMode" => "T\nprops\n0,1,2,0,0,0,0,0,0,a.mesh\n",
        "ForSet" | "ForVert" | "FlexbodyCameraMode" => "T\nflexbodies\n0,1,2,0,0,0,0,0,0,a.mesh\n",
        "Cab" | "TexCoord" | "Backmesh" => "T\nsubmesh\n",
        "EndModule" => "T\nsection 0 A\n",
        _ => "T\n",
    }
}

fn above_in_part(row_type: &str) -> &'static str {
    if row_type == "ForSet" { "flexbodies\n0,1,2,0,0,0,0,0,0,\"a.mesh\"\n" } else { "" }
}

keywords! { vehicle, Grammar::vehicle(), above_in_vehicle, 120;
    Animation "add_animation 1, 2, 3, source: tacho | gear2, mode: x-rotation, event: HORN, bounce" |r| r.upper_limit == 3.0
        && r.settings[0] == AnimationSetting::Source(vec!["tacho".into(), "gear2".into()]) && r.settings[3] == AnimationSetting::Bounce;
    AirBrake "airbrakes\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14" |r| r.extra == n(4) && r.offset == v(5, 6, 7) && r.max_angle == 10.0 && r.texture[3] == 14.0;
    Animator "animators\n1,2,0.5,rpm2 | inv | longlimit: 3" |r| r.factor == 0.5 && r.options.sources == ["rpm2"] && r.options.is_invisible && r.options.long_limit == Some(3.0);
    AntiLockBrakes "AntiLockBrakes 1, 2, 3, mode: off & nodash" |r| r.min_speed == 2
        && r.tuning == Some(AidTuning { pulses_per_second: 3.0, mode: AidMode { is_on: Some(false), is_hidden: true, is_locked: false } });
    AssetPack "assetpacks\na.assetpack" |r| r.file == "a.assetpack";
    Author "author chassis, 7, Kim, k@example.org" |r| r.role == "chassis" && r.forum_id == 7 && r.email == "k@example.org";
    Axle "axles\nw1(1 2),w2(a b),d(ol)" |r| r.parts == [AxlePart::FirstWheel([n(1), n(2)]), AxlePart::SecondWheel(["a".into(), "b".into()]), AxlePart::Differential("ol".into())];
    Backmesh "backmesh";
    Beam "beams\n1, 2, is, 3" |r| r.nodes == [n(1), n(2)] && r.options.has('i') && !r.options.has('r') && r.break_limit == Some(3);
    Brakes "brakes\n9" |r| r.force == 9.0 && r.parking_force == -1.0;
    Cab "cab\n1, 2, 3, cD" |r| r.nodes[2] == n(3) && r.options.has('D');
    CameraRail "camerarail\n4" |r| r.node == n(4);
    Camera "cameras\n1, 2, 3" |r| r.back == n(2) && r.left == n(3);
    Cinecam "cinecam\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12" |r| r.position == v(1, 2, 3) && r.nodes[7] == n(11) && (r.spring, r.damping, r.mass) == (12.0, 800.0, 20.0);
    CollisionBox "collisionboxes\n1,2,top" |r| r.nodes == [n(1), n(2), "top".into()];
    Command "commands\n1, 2, 3, 4, 5, 6, 7, ci, Lift, 8, 9, a, b, 10, false, false" |r| r.rate == 3.0 && r.control.lengthen_key == 7
        && r.control.label == "Lift" && r.control.inertia.stop_function == "b" && r.control.engine_effect == 10.0 && !r.control.plays_sound;
    Command2 "commands2\n1, 2, 3, 4, 5, 6, 7, 8" |r| r.lengthen_rate == 4.0 && r.control.max_length == 6.0 && r.control.shorten_key == 7 && r.control.needs_engine;
    Comment "comment\nany, text: here" |r| r.text == "any, text: here";
    EndComment "end_comment";
    Contacter "contacters\n5" |r| r.node == n(5);
    CruiseControl "cruisecontrol 10, 1" |r| r.min_speed == 10.0 && r.autobrake == 1;
    DashboardInput "customdashboardinputs\noil, float" |r| r.name == "oil" && r.kind == InputKind::Float;
    DefaultSkin "default_skin Red_One" |r| r.name == "Red_One";
    Description "description\nA cart; small." |r| r.text == "A cart; small.";
    EndDescription "end_description";
    DetacherGroup "detacher_group -2" |r| r.group.0 == -2;
    DisableDefaultSounds "disabledefaultsounds";
    EnableAdvancedDeformation "enable_advanced_deformation";
    End "end";
    Engine "engine\n1, 2, 3, 4, 5, 6, 7, 8" |r| r.torque == 3.0 && r.neutral == 6.0 && r.gears.0 == [7.0, 8.0];
    EngineOptions "engoption\n1, c, 2, 3, 4, 5, 6, 7, 8, 9, 10" |r| r.kind == Some(EngineKind::Car) && r.clutch_time == 4.0 && r.idle_rpm == 7.0 && r.braking_torque == 10.0;
    Turbo "engturbo\n2, 1.5, 3, 4, 5, 6" |r| r.turbos == 3 && r.first_parameter == 4.0 && r.other_parameters == [5.0, 6.0];
    EnvMap "envmap";
    HookGroup "hookgroup";
    NodeCollision "nodecollision";
    Rigidifiers "rigidifiers";
    Exhaust "exhausts\n1, 2, 0, soot" |r| r.direction == n(2) && r.particles == "soot";
    ExternalCamera "extcamera node, 3" |r| r.mode == ExternalCameraMode::Node && r.node == Some(n(3));
    FileFormatVersion "fileformatversion 3" |r| r.version == 3;
    FileInfo "fileinfo abc, 117" |r| r.unique_id == "abc" && r.category == 117 && r.version == 0;
    Fix "fixes\n6" |r| r.node == n(6);
    FlareGroupNoImport "flaregroups_no_import\nu, 3" |r| r.kind == FlareKind::User && r.control == Some(3);
    Flare "flares\n1, 2, 3, 4, 5, u, 6, 7, 8, glow" |r| r.offset == [4.0, 5.0] && r.light.control == 6 && r.light.blink_milliseconds == 7 && r.light.material == "glow";
    Flare2 "flares2\n1, 2, 3, 4, 5, 6, d, oil" |r| r.offset == v(4, 5, 6) && r.light.kind == FlareKind::Dashboard && r.light.link == "oil" && r.light.size == -1.0;
    Flare3 "flares3\n1, 2, 3, 4, 5, 6, R" |r| r.y.0 == Some(3) && r.offset == v(4, 5, 6) && r.light.kind == FlareKind::Reverse;
    Flexbody "flexbodies\n1, 2, 3, 4, 5, 6, 7, 8, 9, a.mesh" |r| r.placement.y_node == n(3) && r.placement.rotation == v(7, 8, 9) && r.mesh == "a.mesh";
    FlexbodyCameraMode "flexbody_camera_mode -3" |r| r.mode == -3;
    FlexbodyWheel "flexbodywheels\n1, 2, 3, 4, 5, 6, 7, 4, 2, 8, 9, 10, 11, 12, 13, r, a.mesh, b.mesh" |r| r.rim_radius == 2.0
        && r.hub.braking == Braking::FootOnly && r.tyre_spring == 10.0 && r.rim_damping == 13.0 && r.side == Side::Right && r.tyre_mesh == "b.mesh";
    ForSet "forset 1-3, 5" |r| r.ranges == [NodeRange { first: 1, last: 3 }, NodeRange { first: 5, last: 5 }];
    ForVert "forvert 1, 2, 3, verts: 4-6, 9" |r| r.nodes[2].0 == Some(3) && r.vertices.0 == [4..=6, 9..=9];
    ForwardCommands "forwardcommands";
    ImportCommands "importcommands";
    FuselageDrag "fusedrag\n1, 2, autocalc, 3, a.afl" |r| r.width.0.is_none() && r.area_factor == 3.0 && r.airfoil == "a.afl";
    Globals "globals\n1, 2, paint" |r| r.dry_mass == 1.0 && r.load_mass == 2.0 && r.material == "paint";
    Guid "guid 12-ab" |r| r.guid == "12-ab";
    GuiSetting "guisettings\nspeedoMax, 140" |r| r.key == "speedoMax" && r.value == "140";
    Help "help\ntracks/my help" |r| r.material == "tracks/my help";
    HideInChooser "hideInChooser";
    Hook "hooks\n1, hookrange, 2, autolock, lockgroup, 3" |r| r.value(HookKey::Range) == Some(2.0) && r.has(HookKey::AutoLock)
        && r.value(HookKey::LockGroup) == Some(3.0) && r.value(HookKey::Timer) == Some(5.0);
    Hydro "hydros\n1, 2, 0.5, ai, 3, 4" |r| r.factor == 0.5 && r.options.has('a') && !r.options.has('n') && r.inertia.stop_delay == 4.0;
    InterAxle "interaxles\n1,2,d(v)" |r| r.axles == [1, 2] && r.differential == AxlePart::Differential("v".into());
    LockGroupDefaultNoLock "lockgroup_default_nolock";
    LockGroup "lockgroups\n9, 1, 2" |r| r.group == 9 && r.nodes[1].0 == Some(2);
    ManagedMaterial "managedmaterials\nm, flexmesh_standard, a.png, -, c.png" |r| r.kind == MaterialKind::Flexmesh && r.damaged == "-" && r.specular == "c.png";
    MaterialFlareBinding "materialflarebindings\n2, lamp" |r| r.flare == 2 && r.material == "lamp";
    MeshWheel "meshwheels\n1, 2, 3, 4, 5, 6, 9999, 1, 1, 7, 8, 9, 10, l, a.mesh, band" |r| r.tyre_radius == 1.0 && r.hub.rigidity.0.is_none() && r.damping == 10.0 && r.tyre_material == "band";
    MeshWheel2 "meshwheels2\n1, 2, 3, 4, 5, 6, 7, 0, 2, 8, 9, 10, 11, r, a.mesh, band" |r| r.hub.propulsion == Propulsion::Backward && r.spring == 10.0 && r.rim_mesh == "a.mesh";
    Minimass "minimass\n5, l" |r| r.mass == 5.0 && r.options.has('l');
    Node "nodes\n0, 1, 2, 3, l, 40" |r| r.position == v(1, 2, 3) && r.load_mass == Some(40.0);
    NamedNode "nodes2\ntop, 1, 2, 3, h" |r| r.name == "top" && r.position == v(1, 2, 3) && r.options.has('h');
    Particles "particles\n1, 2, spray" |r| r.direction == n(2) && r.system == "spray";
    PistonProp "pistonprops\n1, 2, 3, 4, -1, -1, 5, 6, 7, a.afl" |r| r.tips[2].0.is_none() && r.couple.0 == Some(5) && r.pitch == 7.0;
    PropCameraMode "prop_camera_mode 1" |r| r.mode == 1;
    Prop "props\n1, 2, 3, 4, 5, 6, 7, 8, 9, dashboard.mesh, w.mesh, 1, 2, 3, 90" |r| r.wheel_mesh == "w.mesh" && r.wheel_offset == Some(v(1, 2, 3)) && r.wheel_angle == 90.0;
    RailGroup "railgroups\n7,1,2" |r| r.id == 7 && r.nodes == [n(1), n(2)];
    Rescuer "rescuer";
    RollOn "rollon";
    Ropable "ropables\n1, 2, 1" |r| r.group == 2 && r.multilock == 1;
    Rope "ropes\n1, 2, i" |r| r.nodes[1] == n(2) && r.options.has('i');
    Rotator "rotators\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14" |r| r.plate[0] == n(7) && r.right_key == 13 && r.inertia.start_delay == 14.0 && !r.needs_engine;
    Rotator2 "rotators2\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, Turn" |r| r.rate == 11.0 && r.tolerance == 15.0 && r.label == "Turn";
    ScrewProp "screwprops\n1, 2, 3, 4" |r| r.top == n(3) && r.power == 4.0;
    Script "scripts\na.as" |r| r.file == "a.as";
    Module "section 0, Long" |r| r.name == "Long";
    EndModule "end_section";
    SectionConfig "sectionconfig 0, Long" |r| r.name == "Long";
    SetBeamDefaults "set_beam_defaults 1, 2, 3, 4, 5, steel, 0.5" |r| r.breaking_force == Some(4.0) && r.material.as_deref() == Some("steel") && r.plasticity == Some(0.5);
    SetBeamDefaultsScale "set_beam_defaults_scale 1, 2, 3, 4" |r| r.damping == 2.0 && r.breaking_force == 4.0;
    SetCollisionRange "set_collision_range 0.1" |r| r.range == 0.1;
    SetDefaultMinimass "set_default_minimass 3" |r| r.mass == 3.0;
    SetInertiaDefaults "set_inertia_defaults 1, 2, a" |r| r.stop_delay == 2.0 && r.start_function.as_deref() == Some("a") && r.stop_function.is_none();
    SetManagedMaterialsOptions "set_managedmaterials_options 1" |r| r.two_sided.0;
    SetNodeDefaults "set_node_defaults 1, 2, 3, 4, b" |r| r.friction == 2.0 && r.surface == 4.0 && r.options.unwrap().has('b');
    SetShadows "set_shadows\n1" |r| r.text == "1";
    SetSkeletonSettings "set_skeleton_settings 90" |r| r.view_distance == 90.0 && r.thickness == 0.01;
    Shock "shocks\n1, 2, 3, 4, 5, 6, 7, L" |r| r.damping == 4.0 && r.precompression == 7.0 && r.options.has('L');
    Shock2 "shocks2\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, M" |r| r.inward.damping_progression == 6.0 && r.outward.spring == 7.0 && r.precompression == 13.0;
    Shock3 "shocks3\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15" |r| r.inward.split_speed == 6.0 && r.outward.fast_damping == 12.0 && r.long_bound == 14.0;
    SlideNodeConnectInstantly "slidenode_connect_instantly";
    SlideNode "slidenodes\n1, 2, 3, s9, g4, cf" |r| r.rail.0 == [n(2), n(3)] && r.settings == [SlideSetting::Spring(9.0), SlideSetting::RailGroup(4), SlideSetting::Constraint('f')];
    SlopeBrake "SlopeBrake 1, 2" |r| r.values == [1.0, 2.0];
    SoundSource "soundsources\n1, hum" |r| r.node == n(1) && r.script == "hum";
    SoundSource2 "soundsources2\n1, -1, hum" |r| r.camera_mode == -1 && r.script == "hum";
    SpeedLimiter "speedlimiter 25" |r| r.speed == 25.0;
    Submesh "submesh";
    SubmeshGroundModel "submesh_groundmodel ice" |r| r.name == "ice";
    TexCoord "texcoords\n1, 0.25, 0.5" |r| r.u == 0.25 && r.v == 0.5;
    Tie "ties\n1, 2, 3, 4, 5, n, 6" |r| r.reach == 2.0 && r.max_length == 5.0 && r.max_stress == 6.0 && r.group == -1;
    TorqueCurve "torquecurve\n1000,0.5" |r| r.point == Some([1000.0, 0.5]);
    TractionControl "TractionControl 1, 2, 3, 4, mode: on & notoggle" |r| r.fade_speed == 3.0 && r.mode.is_on == Some(true) && r.mode.is_locked;
    TransferCase "transfercase\n1, 2, 1, 0, 2.5" |r| r.axles == [1, 2] && r.has_two_wheel_drive == 1 && r.ratios == [2.5];
    Trigger "triggers\n1, 2, 3, 4, 5, 6, bE, 7" |r| r.long_limit == 4.0 && r.long_action == 6 && r.options.has('E') && r.timer == 7.0;
    TurboJet "turbojets\n1, 2, 3, 1, 5, 6, 7, 8, 9" |r| r.reversible == 1 && r.wet_thrust == 6.0 && r.nozzle_length == 9.0;
    TurboProp "turboprops\n1, 2, 3, 4, 5, -1, 7, a.afl" |r| r.more_tips[0].0 == Some(n(5)) && r.more_tips[1].0.is_none() && r.kilowatts == 7.0;
    TurboProp2 "turboprops2\n1, 2, 3, 4, 5, 6, 7, 8, a.afl" |r| r.couple.0 == Some(7) && r.kilowatts == 8.0 && r.airfoil == "a.afl";
    VideoCamera "videocamera\n1, 2, 3, -1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 1, -2, glass, rear" |r| r.position.0.is_none()
        && r.rotation == v(9, 10, 11) && r.height == 14 && r.far == 16.0 && r.camera_mode == -2 && r.name == "rear";
    WheelDetacher "wheeldetachers\n1, 2" |r| r.wheel == 1 && r.group == 2;
    Wheel "wheels\n1, 2, 3, 4, 5, 6, 2, 1, 7, 8, 9, 10, face, band" |r| r.hub.rays == 3 && r.hub.axle == [n(4), n(5)] && r.hub.arm == n(7) && r.hub.mass == 8.0 && r.band_material == "band";
    Wheel2 "wheels2\n1, 2, 3, 4, 5, 6, 7, 0, 0, 8, 9, 10, 11, 12, 13, face, band" |r| r.rim_radius == 1.0 && r.rim_spring == 10.0 && r.tyre_damping == 13.0;
    Wing "wings\n1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, e, 0.5, -20, 20, a.afl" |r| r.texture[0] == 9.0
        && r.surface == Surface::Elevator && r.min_deflection == -20.0 && r.efficacy == 1.0;
}

keywords! { addon_part, Grammar::addon_part(), above_in_part, 22;
    Prop "props\n1, 2, 3, 4, 5, 6, 7, 8, 9, \"beacon 1.mesh\", \"glow\", 1, 0.5, 0" |r| r.mesh == "beacon 1.mesh" && r.beacon.as_ref().unwrap().green == 0.5;
    Flexbody "flexbodies\n1, 2, 3, 4, 5, 6, 7, 8, 9, \"a.mesh\"" |r| r.placement.offset == v(4, 5, 6);
    ForSet "\"forset 1-3, 5\"" |r| r.ranges.len() == 2 && r.ranges[1].last == 5;
    Flare "flares\n1, 2, 3, 4, 5, b" |r| r.light.kind == FlareKind::Brake;
    Flare2 "flares2\n1, 2, 3, 4, 5, 6" |r| r.offset == v(4, 5, 6);
    SetManagedMaterialsOptions "set_managedmaterials_options 0" |r| !r.two_sided.0;
    PartMaterial "managedmaterials\n\"m\", flexmesh_standard, \"a.png\", \"b.png\"" |r| r.specular == "b.png";
    PartName "addonpart_name \"Roof rack; long\"" |r| r.name == "Roof rack; long";
    PartDescription "addonpart_description \"Holds, things\"" |r| r.text == "Holds, things";
    PartGuid "addonpart_guid \"12-AB\"" |r| r.guid == "12-AB";
    PartFileName "addonpart_filename \"a.truck\"" |r| r.file == "a.truck";
    UnwantedProp "addonpart_unwanted_prop 1" |r| r.index == 1;
    UnwantedFlexbody "addonpart_unwanted_flexbody 2" |r| r.index == 2;
    UnwantedFlare "addonpart_unwanted_flare 3" |r| r.index == 3;
    UnwantedExhaust "addonpart_unwanted_exhaust 4" |r| r.index == 4;
    UnwantedMaterial "addonpart_unwanted_managedmaterial \"m\"" |r| r.name == "m";
    TweakNode "addonpart_tweak_node 1, 2, 3, 4" |r| r.position == v(2, 3, 4);
    TweakCinecam "addonpart_tweak_cinecam 0, 2, 3, 4" |r| r.position == v(2, 3, 4);
    TweakWheel "addonpart_tweak_wheel 1, \"a.mesh\", \"\", r, 0.5" |r| r.media.0 == "a.mesh" && r.side == Some(Side::Right) && r.tyre_radius == Some(0.5);
    TweakProp "addonpart_tweak_prop 1, 2, 3, 4, 5, 6, 7, \"a.mesh\"" |r| r.rotation == v(5, 6, 7) && r.mesh == "a.mesh";
    TweakFlexbody "addonpart_tweak_flexbody 1, 2, 3, 4, 5, 6, 7, \"a.mesh\"" |r| r.offset == v(2, 3, 4);
    TweakMaterial "addonpart_tweak_managedmaterial \"m\", mesh_standard, \"a.png\"" |r| r.textures == ["a.png"];
}
