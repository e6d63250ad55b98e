<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="4" tileheight="4" tilecount="4" columns="2">
 <properties>
  <property name="biome" value="meadow"/>
 </properties>
 <image source="../art/tiles.png" trans="ff00ff" width="8" height="8"/>
 <tile id="1" type="water">
  <properties>
   <property name="depth" type="int" value="3"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0.5" y="1" width="3" height="2"/>
   <object id="2" x="1" y="1">
    <polygon points="0,0 2,0 1,1.5"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="250"/>
  </animation>
 </tile>
</tileset>
