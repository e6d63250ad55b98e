<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="ground" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="4" columns="2">
 <image source="../art/ground.png" trans="ff00ff" width="20" height="20"/>
 <tile id="1" type="chest">
  <properties>
   <property name="gold" type="int" value="5"/>
   <property name="sound" type="file" value="creak.wav"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="2" width="6" height="5"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <animation>
   <frame tileid="3" duration="100"/>
   <frame tileid="0" duration="200"/>
  </animation>
 </tile>
</tileset>
