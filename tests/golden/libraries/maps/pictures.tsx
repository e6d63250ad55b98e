<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="pictures" class="props" tilewidth="4" tileheight="4" tilecount="1" columns="0">
 <tile id="0">
  <image source="../art/sky.png" width="4" height="4"/>
 </tile>
</tileset>
